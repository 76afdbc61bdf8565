# CTest reads this: it adds a test for each variant of `worker`, to be run by `driver`.
execute_process(COMMAND "${worker}" --list-variants
  OUTPUT_VARIABLE names RESULT_VARIABLE failed OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(failed)
  # The worker is broken or not built. This test fails, and shows why.
  get_filename_component(file_name "${worker}" NAME)
  add_test("${file_name}" "${worker}" --list-variants)
  return()
endif()

foreach(algorithm ${tested_elsewhere})
  set_property(GLOBAL PROPERTY "pixbench_has_test_${algorithm}/reference/naive" TRUE)
endforeach()
string(REPLACE "\n" ";" names "${names}")
foreach(name ${names})
  # Every worker holds the references, and one test of each is enough.
  get_property(seen GLOBAL PROPERTY "pixbench_has_test_${name}")
  if(NOT seen)
    set_property(GLOBAL PROPERTY "pixbench_has_test_${name}" TRUE)
    string(REGEX REPLACE "^[^/]+/([^/]+)/.*" "\\1" backend "${name}")
    add_test("${name}" "${driver}" check "${name}" --worker "${worker}")
    set_tests_properties("${name}" PROPERTIES LABELS "${backend}" SKIP_RETURN_CODE 77)
  endif()
endforeach()
