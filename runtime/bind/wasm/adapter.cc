#include "adapter.h"

#include <pthread.h>
#include <wabt/binary-reader-nop.h>
#include <wabt/interp/binary-reader-interp.h>

#include <cassert>

using namespace wabt;
using namespace wabt::interp;

static_assert(sizeof(Value) == WABT_VALUE_BYTES);
static_assert(Istream::kBrTableEntrySize == WABT_BRANCH_ENTRY_BYTES);
static_assert(sizeof(Istream::SerializedOpcode) == sizeof(uint32_t));
static_assert(int{Opcode::InterpDropKeep} == OP_InterpDropKeep);

// From wabt.ld.
extern "C" void (*const wabt_constructors[])(), (*const wabt_constructors_end[])();

// For wabt.ld.
extern "C" const char wabt_false = 0;

// What wabt.ld puts in the place of throwing. Only a failed allocation throws.
extern "C" [[noreturn]] void wabt_out_of_memory() {
  fputs("gyre: out of memory in WebAssembly's compiler\n", stderr);
  abort();
}

namespace {

constexpr uint32_t MAX_LOCALS = 50000;

void run_constructors() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    for (auto *each = wabt_constructors; each != wabt_constructors_end; each++)
      (*each)();
  });
}

// Threads stay off because wabt's atomics are not atomic, and relaxed SIMD because it is a draft.
ReadBinaryOptions read_options() {
  ReadBinaryOptions options;
  options.features.enable_exceptions();
  options.features.enable_extended_const();
  options.features.enable_multi_memory();
  options.features.enable_tail_call();
  return options;
}

char letter(Type type) {
  switch (type) {
  case Type::I32: return WASM_I32;
  case Type::I64: return WASM_I64;
  case Type::F32: return WASM_F32;
  case Type::F64: return WASM_F64;
  case Type::V128: return WASM_V128;
  case Type::FuncRef: return WASM_FUNCREF;
  default: return WASM_EXTERNREF;
  }
}

std::string letters(const ValueTypes &types) {
  std::string text;
  for (Type type : types)
    text += letter(type);
  return text;
}

std::string signature(const FuncType &type) {
  return letters(type.params) + ':' + letters(type.results);
}

std::string quote(const std::string &text) {
  std::string json = "\"";
  for (unsigned char c : text)
    json += c < ' ' || c == '"' || c == '\\' ? StringPrintf("\\u%04x", c) : std::string(1, c);
  return json + '"';
}

std::string describe(const Limits &limits) {
  return R"("initial":)" + std::to_string(limits.initial) +
         (limits.has_max ? R"(,"maximum":)" + std::to_string(limits.max) : "");
}

std::string describe(const ExternType &type) {
  if (auto *function = dyn_cast<FuncType>(&type))
    return R"("kind":"function","type":)" + quote(signature(*function));
  if (auto *table = dyn_cast<TableType>(&type))
    return R"("kind":"table","type":)" + quote(letters({table->element})) + ',' +
           describe(table->limits);
  if (auto *memory = dyn_cast<MemoryType>(&type))
    return R"("kind":"memory",)" + describe(memory->limits);
  if (auto *global = dyn_cast<GlobalType>(&type))
    return R"("kind":"global","type":)" + quote(letters({global->type})) + R"(,"mutable":)" +
           (global->mut == Mutability::Var ? "true" : "false");
  return R"("kind":"tag","type":)" + quote(letters(cast<TagType>(&type)->signature));
}

std::string describe(const ModuleDesc &desc) {
  std::string json = R"({"imports":[)";
  auto add = [&](const std::string &fields) {
    json += (json.back() == '[' ? "{" : ",{") + fields + '}';
  };
  auto add_types = [&](const auto &items) {
    for (auto &item : items)
      add(describe(item.type));
  };
  for (auto &[type] : desc.imports)
    add(R"("module":)" + quote(type.module) + R"(,"name":)" + quote(type.name) + ',' +
        describe(*type.type));
  json += R"(],"exports":[)";
  for (auto &[type, index] : desc.exports)
    add(R"("name":)" + quote(type.name) + R"(,"index":)" + std::to_string(index) + ',' +
        describe(*type.type));
  json += R"(],"definitions":[)";
  add_types(desc.tables);
  add_types(desc.memories);
  add_types(desc.globals);
  add_types(desc.tags);
  return json + "]}";
}

// A second reading of a module that wabt has accepted, for what it gets wrong.
struct Corrections : BinaryReaderNop {
  ModuleDesc &desc;
  size_t functions = 0, handlers = 0, open_blocks = 0;
  bool is_in_function = false;
  const char *error = nullptr;

  explicit Corrections(ModuleDesc &module) : desc(module) {
  }
  Result check(bool is_sound, const char *complaint) {
    if (!is_sound)
      error = complaint;
    return is_sound ? Result::Ok : Result::Error;
  }
  bool OnError(const Error &) override {
    return true;
  }

  // The count is not checked if there is no data section at all.
  Result OnDataCount(Index count) override {
    return check(count == desc.datas.size(), "data count without a data section");
  }

  // A function's last `end` is not told from that of a block.
  Result BeginFunctionBody(Index, Offset) override {
    functions++;
    handlers = open_blocks = 1; // both for the function itself
    is_in_function = true;
    return Result::Ok;
  }
  Result OnOpcode(Opcode opcode) override {
    if (!is_in_function || open_blocks == 0)
      return check(!is_in_function, "trailing code after function end");
    open_blocks += opcode == Opcode::Block || opcode == Opcode::Loop || opcode == Opcode::If ||
                   opcode == Opcode::Try;
    open_blocks -= opcode == Opcode::End || opcode == Opcode::Delegate;
    return Result::Ok;
  }
  Result EndFunctionBody(Index) override {
    is_in_function = false;
    return check(open_blocks == 0, R"(function body must end with "end" opcode)");
  }

  // The parameters of a try block are counted among the values that its handlers keep.
  Result OnTryExpr(Type type) override {
    HandlerDesc &handler = desc.funcs[functions - 1].handlers[handlers++];
    if (type.IsIndex())
      handler.values -= desc.func_types[type.GetIndex()].params.size();
    return Result::Ok;
  }
};

// Owns what the fields of its base point to.
struct CompiledModule : wabt_module {
  std::unique_ptr<Module> module;
  std::set<std::string> strings;
  std::vector<wabt_function> function_list;
  std::vector<const char *> type_list, tag_list;
  std::vector<uint32_t> global_list;
  std::vector<std::vector<uint32_t>> element_items;
  std::vector<wabt_segment> element_list, data_list;
  size_t widest_type = 1;

  const char *keep(std::string text) {
    return strings.insert(std::move(text)).first->c_str();
  }

  uint32_t add_function(const FuncType &type, uint32_t from, size_t to, uint32_t locals) {
    // No instruction is shorter than its opcode, or pushes more values than some type has.
    size_t height = locals + (to - from) / sizeof(uint32_t) * widest_type;
    function_list.push_back({keep(signature(type)), uint32_t(type.params.size()),
                             uint32_t(type.results.size()), from, locals, height});
    return function_list.size() - 1;
  }

  uint32_t add_expression(const FuncDesc &expression) {
    Istream::Offset end = expression.code_offset;
    while (module->desc().istream.Read(&end).op != Opcode::Return) {
    }
    return add_function(expression.type, expression.code_offset, end, 0);
  }

  void list_types(const ModuleDesc &desc) {
    for (auto &type : desc.func_types) {
      type_list.push_back(keep(signature(type)));
      widest_type = std::max(widest_type, type.results.size());
    }
    for (auto &import : desc.imports) {
      if (auto *tag = dyn_cast<TagType>(import.type.type.get()))
        tag_list.push_back(keep(letters(tag->signature)));
    }
    for (auto &tag : desc.tags)
      tag_list.push_back(keep(letters(tag.type.signature)));
    for (const char *tag : tag_list)
      widest_type = std::max(widest_type, strlen(tag));
  }

  void list_functions(const ModuleDesc &desc) {
    for (auto &import : desc.imports) {
      if (auto *type = dyn_cast<FuncType>(import.type.type.get()))
        add_function(*type, WABT_NONE, WABT_NONE, 0);
    }
    for (auto &each : desc.funcs) {
      size_t end = &each == &desc.funcs.back() ? desc.istream.end() : (&each + 1)->code_offset;
      uint32_t locals = each.locals.empty() ? 0 : each.locals.back().end;
      if (locals + each.type.params.size() > MAX_LOCALS)
        error = "local count too large";
      add_function(each.type, each.code_offset, end, locals);
    }
    for (auto &global : desc.globals)
      global_list.push_back(add_expression(global.init_func));
  }

  template <typename Desc, typename Items>
  wabt_segment segment(const Desc &desc, uint32_t target, const Items &items) {
    if (desc.mode == SegmentMode::Active)
      return {target, add_expression(desc.init_func), uint32_t(items.size()), items.data()};
    uint32_t length = desc.mode == SegmentMode::Declared ? 0 : items.size();
    return {WABT_NONE, WABT_NONE, length, items.data()};
  }

  // From wabt 1.0.34 on, an element is an expression.
  template <typename Element> uint32_t function_number(const Element &element) {
    if constexpr (std::is_same_v<Element, FuncDesc>) {
      Istream::Offset at = element.code_offset;
      Instr first = module->desc().istream.Read(&at);
      if (first.op == Opcode::GlobalGet)
        error = "global.get in an element segment is not supported";
      return first.op == Opcode::RefFunc ? first.imm_u32 : WABT_NONE;
    } else {
      return element.kind == decltype(element.kind)::RefNull ? WABT_NONE : element.index;
    }
  }

  void list_segments(const ModuleDesc &desc) {
    for (auto &each : desc.elems) {
      auto &items = element_items.emplace_back();
      for (auto &item : each.elements)
        items.push_back(function_number(item));
      element_list.push_back(segment(each, each.table_index, items));
    }
    for (auto &each : desc.datas)
      data_list.push_back(segment(each, each.memory_index, each.data));
  }

  void publish(const ModuleDesc &desc) {
    description = keep(describe(desc));
    code = desc.istream.data_.data();
    code_bytes = desc.istream.end();
    functions = function_list.data();
    function_count = function_list.size();
    types = type_list.data();
    type_count = type_list.size();
    tags = tag_list.data();
    globals = global_list.data();
    global_count = global_list.size();
    elements = element_list.data();
    element_count = element_list.size();
    data = data_list.data();
    data_count = data_list.size();
    start = desc.starts.empty() ? WABT_NONE : desc.starts[0].func_index;
  }
};

// Makes a vector a window on memory that it does not own. It must be emptied before it is freed.
template <typename T> void lend(std::vector<T> &vector, T *begin, T *end, T *limit) {
  vector._M_impl._M_start = begin;
  vector._M_impl._M_finish = end;
  vector._M_impl._M_end_of_storage = limit;
}

template <typename T> void take_back(std::vector<T> &vector) {
  lend<T>(vector, nullptr, nullptr, nullptr);
}

} // namespace

wabt_module *wabt_compile(const uint8_t *bytes, size_t length) {
  run_constructors();
  auto *self = new CompiledModule();
  ModuleDesc read;
  Errors errors;
  if (Failed(ReadBinaryInterp("", bytes, length, read_options(), &errors, &read))) {
    auto first = std::find_if(errors.begin(), errors.end(),
                              [](auto &each) { return each.error_level == ErrorLevel::Error; });
    self->error = first == errors.end() ? "invalid module" : self->keep(first->message);
    self->error_offset = first == errors.end() ? 0 : std::min(first->loc.offset, length);
    return self;
  }
  Corrections corrections(read);
  if (Failed(ReadBinary(bytes, length, &corrections, read_options()))) {
    assert(corrections.error != nullptr);
    self->error = corrections.error;
    self->error_offset = length;
    return self;
  }
  Store unused;
  self->module.reset(new Module(unused, std::move(read)));
  const ModuleDesc &desc = self->module->desc();
  self->list_types(desc);
  self->list_functions(desc);
  self->list_segments(desc);
  self->publish(desc);
  return self;
}

void wabt_free_module(wabt_module *module) {
  delete static_cast<CompiledModule *>(module);
}

bool wabt_find_handler(const wabt_module *module, uint32_t function, uint32_t position,
                       bool (*accept)(const wabt_handler *handler, void *data), void *data) {
  auto &desc = static_cast<const CompiledModule *>(module)->module->desc();
  if (function >= desc.funcs.size())
    return false; // a constant expression
  auto &blocks = desc.funcs[function].handlers;
  for (size_t i = blocks.size(); i-- > 0;) {
    const HandlerDesc &block = blocks[i];
    if (position <= block.try_start_offset || position > block.try_end_offset)
      continue;
    if (block.kind == HandlerKind::Delegate) {
      assert(block.delegate_handler_index < i);
      i = block.delegate_handler_index + 1;
      continue;
    }
    auto offer = [&](uint32_t start, uint32_t tag) {
      wabt_handler handler = {start, tag, block.values, block.exceptions};
      return start != Istream::kInvalidOffset && accept(&handler, data);
    };
    for (auto &each : block.catches) {
      if (offer(each.offset, each.tag_index))
        return true;
    }
    if (offer(block.catch_all_offset, WABT_NONE))
      return true;
  }
  return false;
}

// One frame in one empty instance, which each step points at the caller's code, stack and memory.
struct wabt_interpreter {
  Store store;
  Thread thread{store};
  Instance::Ptr instance = store.Alloc<Instance>(store, Module::New(store, {}).ref());
  std::vector<Memory::Ptr> memories;
  std::string trap;
};

wabt_interpreter *wabt_new_interpreter() {
  run_constructors();
  auto *self = new wabt_interpreter();
  self->thread.inst_ = self->instance.get();
  self->thread.frames_.emplace_back(Ref::Null, 0, 0, 0, nullptr, nullptr);
  self->thread.values_ = Values();
  return self;
}

void wabt_free_interpreter(wabt_interpreter *self) {
  take_back(self->thread.values_);
  for (auto &memory : self->memories)
    take_back(memory->data_);
  delete self;
}

const char *wabt_step(wabt_interpreter *self, const wabt_module *module, const uint8_t **next,
                      void **top, wabt_memory *const *memories, uint32_t memory_count) {
  for (uint32_t i = 0; i < memory_count; i++) {
    if (i == self->memories.size()) {
      self->memories.push_back(Memory::New(self->store, MemoryType(Limits(0))));
      self->instance->memories_.push_back(self->memories[i].ref());
    }
    uint8_t *end = memories[i]->data + memories[i]->length;
    lend(self->memories[i]->data_, memories[i]->data, end, end);
  }
  Thread &thread = self->thread;
  auto *values = static_cast<Value *>(*top);
  lend(thread.values_, values - WABT_MAX_OPERANDS, values, values + 1);
  thread.mod_ = static_cast<const CompiledModule *>(module)->module.get();
  thread.frames_[0].offset = *next - module->code;
  Trap::Ptr trap;
  if (thread.StepInternal(&trap) == RunResult::Ok) {
    *next = module->code + thread.frames_[0].offset;
    *top = thread.values_.data() + thread.values_.size();
    return nullptr;
  }
  self->trap = trap->message();
  trap.reset();
  self->store.Collect();
  return self->trap.c_str();
}
