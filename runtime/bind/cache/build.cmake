# The cache knows a build by the linker's hash of it.
target_link_options(gyre_runtime INTERFACE LINKER:--build-id)
