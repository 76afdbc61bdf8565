# The harness is a library that Python loads, and a sanitized one cannot be loaded that way.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# scripts/setup test installs NumPy, pandas and pytest into .venv.
find_program(PIXBENCH_TEST_PYTHON python3 HINTS "${PROJECT_SOURCE_DIR}/.venv/bin")
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME python.${name} COMMAND "${PIXBENCH_TEST_PYTHON}" -B -m pytest --quiet -p no:cacheprovider "${file}")
  set_tests_properties(python.${name} PROPERTIES LABELS python ENVIRONMENT "PYTHONPATH=${layout}/lib/pixbench/python")
endforeach()
