# CTest reads this: it adds the test in which `driver` gates `workers` against `base`.
set(candidates ${workers})
list(TRANSFORM candidates PREPEND "--candidate=")
add_test(perf.gate "${driver}" gate --base "${base}" ${candidates} --out "${out}" ${flags})
set_tests_properties(perf.gate PROPERTIES LABELS perf RUN_SERIAL TRUE SKIP_RETURN_CODE 77 TIMEOUT 86400)

# Plain ctest is to time nothing. It has no property for a test that runs only when asked for by its
# label, so this looks at how it was started.
file(STRINGS /proc/self/cmdline arguments)
if(NOT ";${arguments}" MATCHES ";(-L|--label-regex|-R|--tests-regex|--preset);?[^;]*perf")
  set_tests_properties(perf.gate PROPERTIES DISABLED TRUE)
endif()
