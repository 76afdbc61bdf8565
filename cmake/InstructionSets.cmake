# The one table of instruction sets. `--isa`, the CPU test, the floor's loops, and the Highway and
# Halide targets are all derived from it.

include_guard(GLOBAL)

#[[
Adds a row. Rows go from the best set to the worst, and each processor ends with `baseline`.
  PROCESSOR  the CMAKE_SYSTEM_PROCESSOR that has it; `other` stands for any without rows of its own
  FEATURES   what the CPU must have, as __builtin_cpu_supports and /proc/cpuinfo both name it
  FLAGS      the compiler's flags for the loops that measure the floor and the roof
  HIGHWAY    Highway's target, without HWY_; without one, Highway uses the compiler's own
  HALIDE     Halide's target
#]]
function(_pixbench_isa name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROCESSOR;HIGHWAY;HALIDE" "FEATURES;FLAGS")
  set_property(GLOBAL APPEND PROPERTY pixbench_known_isas ${name})
  set_property(GLOBAL APPEND PROPERTY pixbench_isas_${arg_PROCESSOR} ${name})
  foreach(column FEATURES FLAGS HIGHWAY HALIDE)
    set_property(GLOBAL PROPERTY pixbench_isa_${arg_PROCESSOR}_${name}_${column} "${arg_${column}}")
  endforeach()
endfunction()

_pixbench_isa(avx512 PROCESSOR x86_64 FEATURES avx512f avx512cd avx512vl avx512bw avx512dq FLAGS -mavx512f
  HIGHWAY AVX3 HALIDE x86-64-linux-sse41-avx-avx2-fma-f16c-avx512-avx512_skylake)
_pixbench_isa(avx2 PROCESSOR x86_64 FEATURES avx2 fma FLAGS -mavx2 -mfma
  HIGHWAY AVX2 HALIDE x86-64-linux-sse41-avx-avx2-fma-f16c)
# Highway has no vectors for plain SSE2, so its baseline is SSE4.2.
_pixbench_isa(baseline PROCESSOR x86_64 HIGHWAY SSE4 HALIDE x86-64-linux)
_pixbench_isa(baseline PROCESSOR other HALIDE arm-64-linux)

# Sets `native_isas` to the sets of the processor that is compiled for, and `isa_NAME_COLUMN` for each.
macro(_pixbench_read_isas)
  set(isa_processor ${CMAKE_SYSTEM_PROCESSOR})
  get_property(native_isas GLOBAL PROPERTY pixbench_isas_${isa_processor})
  if(NOT native_isas)
    set(isa_processor other)
    get_property(native_isas GLOBAL PROPERTY pixbench_isas_other)
  endif()
  foreach(isa_name IN LISTS native_isas)
    foreach(isa_column FEATURES FLAGS HIGHWAY HALIDE)
      get_property(isa_${isa_name}_${isa_column} GLOBAL PROPERTY pixbench_isa_${isa_processor}_${isa_name}_${isa_column})
    endforeach()
  endforeach()
endmacro()

# Returns the best instruction set of the CPU that runs this build. It needs `_pixbench_read_isas`.
function(_pixbench_find_host_isa variable)
  file(STRINGS /proc/cpuinfo flags REGEX "^flags" LIMIT_COUNT 1)
  string(REPLACE " " ";" flags "${flags}")
  foreach(isa IN LISTS native_isas)
    set(missing ${isa_${isa}_FEATURES})
    list(REMOVE_ITEM missing "" ${flags})
    if(NOT missing)
      set(${variable} ${isa} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()
