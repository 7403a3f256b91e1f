const ref = new WeakRef({ name: 'kept' });
gc();
same(ref.deref()?.name, 'kept');
