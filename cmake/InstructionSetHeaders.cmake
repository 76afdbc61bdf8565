# Turns the table of instruction sets into headers. Each macro calls its argument once for each set.

function(_pixbench_write_instruction_set_headers folder)
  # A project that includes pixbench may have variables of these names.
  foreach(variable known native targets worst)
    set(${variable} "")
  endforeach()
  _pixbench_read_isas()
  get_property(known_isas GLOBAL PROPERTY pixbench_known_isas)
  list(REMOVE_DUPLICATES known_isas)
  foreach(isa IN LISTS known_isas)
    set(test false)
    if(isa IN_LIST native_isas)
      list(TRANSFORM isa_${isa}_FEATURES REPLACE ".+" "__builtin_cpu_supports(\"\\0\")" OUTPUT_VARIABLE test)
      list(JOIN test " && " test)
      if(NOT test)
        set(test true)
      endif()
      string(APPEND native " EACH(${isa})")
    endif()
    string(APPEND known " EACH(${isa}, ${test})")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/instruction_sets.h" @ONLY CONTENT [[
#pragma once
#define PIXBENCH_KNOWN_ISAS(EACH)@known@
#define PIXBENCH_NATIVE_ISAS(EACH)@native@
]])

  # This header is separate because it changes with PIXBENCH_PARTS, and the harness does not.
  set(names "")
  foreach(isa IN LISTS built_isas)
    list(APPEND names "\"${isa}\"")
    if(isa_${isa}_HIGHWAY)
      string(APPEND targets " EACH(${isa}, ${isa_${isa}_HIGHWAY}, argument)")
      set(worst "#define PIXBENCH_WORST_HIGHWAY_TARGET HWY_${isa_${isa}_HIGHWAY}")
    endif()
  endforeach()
  list(JOIN names ", " names)
  file(CONFIGURE OUTPUT "${folder}/highway_targets.h" @ONLY CONTENT [[
#pragma once
#define PIXBENCH_HIGHWAY_ISAS @names@
#define PIXBENCH_HIGHWAY_TARGETS(EACH, argument)@targets@
@worst@
]])
endfunction()
