# Only ICU's headers are needed: the library is opened on first use, and may be another version.
find_path(icu_headers unicode/unumberrangeformatter.h REQUIRED)
target_include_directories(gyre_runtime SYSTEM PRIVATE ${icu_headers})
