# Benchmarks a Halide generator that knows nothing of pixbench.

# Compiles one pipeline, and adds it to the caller's `archives`, `fragments`, `declarations` and `rows`.
# RECIPE lets `pixbench tune` and `pixbench profile` compile it again.
function(_pixbench_add_generator_pipeline variant isa)
  cmake_parse_arguments(PARSE_ARGV 2 own "RECIPE" "IDEA;FEATURES;AUTOSCHEDULER" "ARGUMENTS;OUTPUTS")
  string(MAKE_C_IDENTIFIER "pixbench_${name}_${variant}_${isa}" function)
  set(arguments -g ${name} target=${isa_${isa}_HALIDE}-no_runtime${own_FEATURES} ${arg_PARAMS})
  set(environment "${halide_alignment}")
  if(own_AUTOSCHEDULER)
    # Adams2019 may take an extent that it only has an estimate of for a constant.
    list(APPEND environment HL_PERMIT_FAILED_UNROLL=1)
  endif()
  set(command /usr/bin/env ${environment} $<TARGET_FILE:${generator}>
    -f ${function} -e static_library -o "${folder}" ${arguments} ${own_ARGUMENTS})
  add_custom_command(OUTPUT "${folder}/${function}.inc" "${folder}/${function}.a" ${own_OUTPUTS}
    COMMAND "${CMAKE_COMMAND}" "-Dcommand=${command}" "-Dfolder=${folder}" -Dfunction=${function}
            -Dautoscheduler=${own_AUTOSCHEDULER} -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CompilePipeline.cmake"
    DEPENDS ${generator} COMMENT "Compiling ${name}/${variant} for ${isa}" VERBATIM)
  set(recipe "")
  if(own_RECIPE)
    list(APPEND arguments -- ${own_ARGUMENTS})
    list(JOIN arguments ")text\", R\"text(" arguments)
    set(recipe "\"${halide_alignment}\", PIXBENCH_GENERATOR, R\"text(${arguments})text\"")
  endif()
  list(APPEND archives "${folder}/${function}.a")
  list(APPEND fragments "${folder}/${function}.inc" ${own_OUTPUTS})
  string(APPEND declarations "int ${function}_argv(void**);\nconst halide_filter_metadata_t* ${function}_metadata();\n")
  string(APPEND rows "      {\"${variant}\", R\"text(${own_IDEA})text\", \"${isa}\", {${recipe}},\n#include \"${function}.inc\"\n      },\n")
  return(PROPAGATE archives fragments declarations rows)
endfunction()

# Reads NAME[,PARAMETER=VALUE...], and sets `autoscheduler` and `settings`, with our defaults.
function(_pixbench_read_autoscheduler text)
  string(REPLACE "," ";" settings "${text}")
  list(POP_FRONT settings asked)
  string(TOLOWER "${asked}" autoscheduler)
  if(NOT autoscheduler MATCHES "^(mullapudi2016|adams2019|li2018)$")
    message(FATAL_ERROR "unknown autoscheduler '${asked}'; the choices are Mullapudi2016, Adams2019 and Li2018")
  endif()
  string(REGEX REPLACE "^m" M autoscheduler ${autoscheduler})
  string(REGEX REPLACE "^a" A autoscheduler ${autoscheduler})
  string(REGEX REPLACE "^l" L autoscheduler ${autoscheduler})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(defaults parallelism=${cores})
  if(autoscheduler STREQUAL "Adams2019")
    # Its authors' beam of 32 takes more than ten minutes on a pyramid.
    list(APPEND defaults beam_size=1 random_dropout_seed=1)
  endif()
  foreach(default IN LISTS defaults)
    string(REGEX MATCH "[^=]+=" key ${default})
    if(NOT text MATCHES ",${key}")
      list(APPEND settings ${default})
    endif()
  endforeach()
  return(PROPAGATE autoscheduler settings)
endfunction()

#[[
pixbench_add_generator(NAME WORKER name SOURCES file... [LIBRARIES target...] [PARAMS name=value...]
  [AUTOSCHEDULERS name[,parameter=value...]...] [ISAS name...]
  [SUITE file.toml] [SIZE WxH] [SET name=value...] [TOLERANCE share] [OUTLIERS share])

Adds the algorithm NAME to a worker, from the Halide generator that is registered under that name.
Its variants are NAME/reference/naive, NAME/halide/manual, and one for each autoscheduler.
- The generator links LIBRARIES, and so does the worker, for the sake of extern stages.
- PARAMS sets GeneratorParams, and SET gives scalar inputs their defaults.
- ISAS are the instruction sets to compile for. `host` is the best one of this CPU.
- SUITE names a file that gives inputs their values. The keywords after it override that file.
#]]
function(pixbench_add_generator name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "WORKER;SUITE;SIZE;TOLERANCE;OUTLIERS"
    "SOURCES;LIBRARIES;PARAMS;AUTOSCHEDULERS;ISAS;SET")
  set(call "pixbench_add_generator(${name})")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR NOT arg_WORKER OR NOT arg_SOURCES)
    message(FATAL_ERROR "${call} needs a generator's name, WORKER and SOURCES")
  endif()
  _pixbench_require_halide("${call}" ${arg_WORKER} pixbench::halide)
  _pixbench_halide_targets()
  if(arg_ISAS)
    _pixbench_find_host_isa(host_isa)
    list(TRANSFORM arg_ISAS REPLACE "^host$" ${host_isa})
    set(halide_isas "")
    foreach(isa IN LISTS native_isas)
      if(isa IN_LIST arg_ISAS)
        list(APPEND halide_isas ${isa})
        list(REMOVE_ITEM arg_ISAS ${isa})
      endif()
    endforeach()
    if(arg_ISAS)
      list(JOIN native_isas ", " choices)
      message(FATAL_ERROR "unknown instruction set '${arg_ISAS}'; the choices are host, ${choices}")
    endif()
  endif()

  # The generators of one set of sources share a program.
  string(MD5 generator "${CMAKE_CURRENT_SOURCE_DIR} ${arg_SOURCES} ${arg_LIBRARIES}")
  string(SUBSTRING ${generator} 0 8 generator)
  set(generator pixbench_generator_${generator})
  if(NOT TARGET ${generator})
    _pixbench_add_generator(${generator} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
  endif()

  set(id pixbench_${arg_WORKER}_${name})
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${id}")
  foreach(list archives fragments declarations rows variants)
    set(${list} "")
  endforeach()
  _pixbench_add_generator_pipeline(reference/naive baseline FEATURES -large_buffers-strict_float
    ARGUMENTS "pixbench.reference=${folder}/reference_facts.inc" OUTPUTS "${folder}/reference_facts.inc"
    IDEA "The generator under a plain schedule: scalar, serial and with strict floating point.")
  foreach(isa IN LISTS halide_isas)
    _pixbench_add_generator_pipeline(halide/manual ${isa} RECIPE IDEA "The generator's own schedule.")
  endforeach()
  foreach(text IN LISTS arg_AUTOSCHEDULERS)
    _pixbench_read_autoscheduler("${text}")
    _pixbench_autoscheduler_plugin(plugin ${autoscheduler})
    string(TOLOWER halide/${autoscheduler} variant)
    list(APPEND variants ${variant})
    list(LENGTH variants number)
    list(FIND variants ${variant} first)
    math(EXPR first "${first} + 1")
    if(first LESS number)
      string(APPEND variant _${number})
    endif()
    list(JOIN settings ", " described)
    list(TRANSFORM settings PREPEND autoscheduler.)
    foreach(isa IN LISTS halide_isas)
      _pixbench_add_generator_pipeline(${variant} ${isa} RECIPE AUTOSCHEDULER ${autoscheduler}
        ARGUMENTS pixbench.schedule= -p "${plugin}" autoscheduler=${autoscheduler} ${settings}
        IDEA "Halide's ${autoscheduler} autoscheduler, with ${described}.")
    endforeach()
  endforeach()

  set(suite_bytes "")
  if(arg_SUITE)
    cmake_path(ABSOLUTE_PATH arg_SUITE NORMALIZE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_SUITE}")
    file(READ "${arg_SUITE}" suite_bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," suite_bytes "${suite_bytes}")
  endif()
  list(TRANSFORM arg_SET REPLACE "^(.+)$" "R\"text(\\1)text\"" OUTPUT_VARIABLE scalars)
  list(JOIN scalars ", " scalars)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generator_table.cpp.in" "${folder}/table.cpp" @ONLY)
  add_library(${id} OBJECT "${folder}/table.cpp" ${fragments})
  target_compile_definitions(${id} PRIVATE "PIXBENCH_GENERATOR=\"$<TARGET_FILE:${generator}>\"")
  target_link_libraries(${id} PRIVATE pixbench::api INTERFACE ${archives} ${arg_LIBRARIES} pixbench::halide)
  target_link_libraries(pixbench-worker-${arg_WORKER} PRIVATE ${id})
endfunction()
