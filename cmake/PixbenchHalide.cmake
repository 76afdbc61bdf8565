# Halide variants, compiled ahead of time. Workers never link libHalide.

set(PIXBENCH_HALIDE_ISAS "" CACHE STRING "Compile Halide variants for just these instruction sets")
set(PIXBENCH_HOST_BUILD "" CACHE PATH "For a cross build: a native build of the same tree, whose generators it runs")

include("${CMAKE_CURRENT_LIST_DIR}/InstructionSets.cmake")

# Sets `halide_isas`, and `isa_NAME_HALIDE` for each. Halide's default target, `host`, would tie the
# worker to the build machine.
macro(_pixbench_halide_targets)
  _pixbench_read_isas()
  set(halide_isas ${native_isas})
  if(PROJECT_NAME STREQUAL "pixbench")
    set(halide_isas ${built_isas})
  endif()
  # LLVM's counterparts of the flags in pixbench::aligned_code.
  set(halide_alignment "HL_LLVM_ARGS=-align-all-functions=6 -x86-experimental-pref-innermost-loop-alignment=6")
  set(halide_aligned "${CMAKE_COMMAND}" -E env "${halide_alignment}")
  if(PIXBENCH_HALIDE_ISAS)
    set(halide_isas ${PIXBENCH_HALIDE_ISAS})
  endif()
endmacro()

# Makes pixbench_halide_headers and pixbench_halide_generator, if Halide is there. A project that has
# found Halide's own package keeps that Halide. The arguments go to find_package.
function(_pixbench_find_halide)
  if(TARGET pixbench_halide_generator)
    return()
  endif()
  if(TARGET Halide::Generator)
    get_target_property(headers Halide::Runtime INTERFACE_INCLUDE_DIRECTORIES)
    list(GET headers 0 headers)
    string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" headers "${headers}")
    set(libraries Halide::Halide)
  else()
    set(CMAKE_MODULE_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    find_package(Halide ${ARGN} MODULE)
    if(NOT Halide_FOUND)
      return()
    endif()
    set(headers "${Halide_INCLUDE_DIR}")
    add_library(pixbench_libhalide UNKNOWN IMPORTED GLOBAL)
    set_target_properties(pixbench_libhalide PROPERTIES IMPORTED_LOCATION "${Halide_LIBRARY}")
    set(libraries pixbench_libhalide)
  endif()
  add_library(pixbench_halide_headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(pixbench_halide_headers INTERFACE ${headers})
  # Generators may include the headers among Halide's tools, whose place differs between its packages.
  file(GLOB tools "${headers}/../share/tools" "${headers}/../share/Halide/tools")
  target_include_directories(pixbench_halide_headers INTERFACE ${tools})
  add_library(pixbench_halide_generator INTERFACE IMPORTED GLOBAL)
  target_link_libraries(pixbench_halide_generator INTERFACE pixbench_halide_headers ${libraries})
  file(STRINGS "${headers}/HalideRuntime.h" major REGEX "define HALIDE_VERSION_MAJOR")
  string(REGEX MATCH "[0-9]+" major "${major}")
  set_target_properties(pixbench_halide_generator PROPERTIES halide_version "${major}" library ${libraries})
endfunction()

# Fails unless the worker, the library `support` and a suitable Halide are there. `call` starts the message.
function(_pixbench_require_halide call worker support)
  if(NOT TARGET pixbench-worker-${worker})
    message(FATAL_ERROR "${call}: call pixbench_add_worker(${worker}) first")
  endif()
  if(_pixbench_is_wheel)
    message(FATAL_ERROR "${call} needs Halide support, which pixbench's Python package lacks. Build pixbench from a clone, with scripts/build.")
  elseif(NOT TARGET ${support})
    message(FATAL_ERROR "${call} needs ${support}. Either pixbench was built without it, or Halide was not "
      "found (set Halide_ROOT), or the project has not enabled CUDA before pixbench.")
  endif()
  get_target_property(version pixbench::halide halide_version)
  _pixbench_find_halide(${version} EXACT REQUIRED)
  get_target_property(found_version pixbench_halide_generator halide_version)
  if(NOT found_version STREQUAL version)
    message(FATAL_ERROR "${call}: this pixbench has the runtime of Halide ${version}, and the project another Halide")
  endif()
endfunction()

function(_pixbench_autoscheduler_plugin variable autoscheduler)
  string(TOLOWER ${autoscheduler} plugin)
  get_target_property(library pixbench_halide_generator library)
  # A worker's source holds this path too, where a generator expression would not be evaluated.
  get_target_property(file ${library} LOCATION)
  cmake_path(REPLACE_FILENAME file libautoschedule_${plugin}.so)
  set(${variable} "${file}" PARENT_SCOPE)
endfunction()

function(_pixbench_add_generator target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(PIXBENCH_HOST_BUILD)
    file(RELATIVE_PATH folder "${CMAKE_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
    add_executable(${target} IMPORTED GLOBAL)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${PIXBENCH_HOST_BUILD}/${folder}/${target}")
    return()
  endif()
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE pixbench::generator pixbench_halide_generator pixbench::api ${arg_LIBRARIES})
  if(PROJECT_NAME STREQUAL "pixbench")
    target_link_libraries(${target} PRIVATE pixbench_internal)
    if(target STREQUAL "pixbench_halide_tool")
      target_precompile_headers(${target} PRIVATE <Halide.h>)
    else()
      target_precompile_headers(${target} REUSE_FROM pixbench_halide_tool)
    endif()
  endif()
  # A generator spends its time inside libHalide.
  target_compile_options(${target} PRIVATE -O0 -g0)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

#[[
pixbench_add_halide_variant(ALGORITHM/BACKEND/SCHEDULE
  WORKER name SOURCES file... GENERATOR name IDEA text TYPES type...
  [SPECIALIZE "name=value[ name=value]"...] [ROLE tuned|baseline|peer] [TYPE_PARAMETER name]
  [PARAMS name=value...] [LIBRARIES target...] [LEAST_SIZE WxH] [INTERLEAVED] [DEVICE cuda|opencl]
  [SCHEDULE file.json] [AUTOSCHEDULER name parameter=value...])

Compiles a generator for each type, specialisation and instruction set, and adds it to a worker.
- A specialisation sets GeneratorParams that are named as the suite's parameters. Other values of
  those parameters are declined.
- PARAMS sets other GeneratorParams, such as one that picks the schedule.
- SCHEDULE, or one of Halide's autoschedulers, takes the place of the generator's own schedule.
- The generator links LIBRARIES. Variants of one algorithm with the same SOURCES share one generator.
- Outputs under LEAST_SIZE are declined, for a schedule that needs a whole vector or tile.
- With INTERLEAVED, dimension 2 has stride 1, and dimension 0 the number of planes. Its buffers need three dimensions.
- With several TYPES, the GeneratorParam TYPE_PARAMETER (input.type) gets each. c64 is uint64.
- Scalar inputs get the suite's parameters of the same name, and `threads` gets the thread count.
- Buffers get the suite's inputs and outputs in order. A pipeline whose buffers have fewer than
  three dimensions runs once for each plane.
- With DEVICE, the buffers are on that device, and every stage must be scheduled there.
#]]
function(pixbench_add_halide_variant name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "INTERLEAVED"
    "WORKER;GENERATOR;IDEA;ROLE;TYPE_PARAMETER;DEVICE;LEAST_SIZE;SCHEDULE"
    "SOURCES;TYPES;SPECIALIZE;PARAMS;LIBRARIES;AUTOSCHEDULER")
  set(call "pixbench_add_halide_variant(${name})")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(required WORKER GENERATOR IDEA SOURCES TYPES)
    if(NOT DEFINED arg_${required})
      message(FATAL_ERROR "${call}: ${required} is missing")
    endif()
  endforeach()
  if(NOT name MATCHES "^([^/]+)/([^/]+/[^/]+)$")
    message(FATAL_ERROR "pixbench_add_halide_variant: ${name} is not ALGORITHM/BACKEND/SCHEDULE")
  endif()
  set(algorithm "${CMAKE_MATCH_1}")
  set(short_name "${CMAKE_MATCH_2}")
  string(JOIN _ support pixbench::halide ${arg_DEVICE})
  _pixbench_require_halide("${call}" ${arg_WORKER} ${support})
  if(NOT "${arg_LEAST_SIZE}" MATCHES "^(([0-9]+)x([0-9]+))?$")
    message(FATAL_ERROR "${call}: LEAST_SIZE is WxH, not ${arg_LEAST_SIZE}")
  endif()
  string(REPLACE "x" ", " least_size "${arg_LEAST_SIZE}")
  string(TOLOWER ${arg_INTERLEAVED} interleaved)
  if(NOT arg_ROLE)
    set(arg_ROLE tuned)
  endif()
  if(NOT arg_ROLE MATCHES "^(reference|oracle|tuned|peer|baseline)$")
    message(FATAL_ERROR "${call}: ROLE is tuned, baseline or peer, not ${arg_ROLE}")
  endif()
  if(NOT arg_TYPE_PARAMETER)
    set(arg_TYPE_PARAMETER input.type)
  endif()
  if(NOT arg_SPECIALIZE)
    set(arg_SPECIALIZE " ")
  endif()
  _pixbench_halide_targets()
  set(features large_buffers)
  if(arg_DEVICE)
    set(halide_isas baseline)
    set(features_cuda cuda-cuda_capability_80)
    set(features_opencl opencl-cl_doubles)
    set(features ${features_${arg_DEVICE}})
  endif()
  set(halide_type_u8 uint8)
  set(halide_type_u16 uint16)
  set(halide_type_s16 int16)
  set(halide_type_u32 uint32)
  set(halide_type_s8 int8)
  set(halide_type_s32 int32)
  set(halide_type_f16 float16)
  set(halide_type_f32 float32)
  set(halide_type_f64 float64)
  set(halide_type_c64 uint64)

  string(MAKE_C_IDENTIFIER "${name}" id)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${id}")
  # Variants for several devices may share their sources.
  string(MAKE_C_IDENTIFIER "${algorithm}_${arg_SOURCES}_generator" generator)
  list(TRANSFORM arg_SOURCES PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE recipe)
  string(MD5 recipe "${recipe} ${arg_LIBRARIES}")
  if(TARGET ${generator})
    get_target_property(other_recipe ${generator} recipe)
    if(NOT other_recipe STREQUAL recipe)
      string(APPEND generator _${recipe})
    endif()
  endif()
  if(NOT TARGET ${generator})
    _pixbench_add_generator(${generator} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
    set_target_properties(${generator} PROPERTIES recipe ${recipe})
  endif()

  set(rescheduling "")
  if(arg_SCHEDULE AND arg_AUTOSCHEDULER)
    message(FATAL_ERROR "${call}: give SCHEDULE or AUTOSCHEDULER, not both")
  elseif(arg_SCHEDULE)
    cmake_path(ABSOLUTE_PATH arg_SCHEDULE)
    set(rescheduling "pixbench.schedule=${arg_SCHEDULE}")
  elseif(arg_AUTOSCHEDULER)
    list(POP_FRONT arg_AUTOSCHEDULER autoscheduler)
    list(TRANSFORM arg_AUTOSCHEDULER PREPEND autoscheduler.)
    _pixbench_autoscheduler_plugin(plugin ${autoscheduler})
    # Adams2019 may take an extent that it only has an estimate of for a constant.
    list(APPEND halide_aligned HL_PERMIT_FAILED_UNROLL=1)
    set(rescheduling pixbench.schedule= -p "${plugin}" autoscheduler=${autoscheduler} ${arg_AUTOSCHEDULER})
  endif()

  set(objects "")
  set(declarations "")
  set(pipelines "")
  foreach(type IN LISTS arg_TYPES)
    if(NOT halide_type_${type})
      message(FATAL_ERROR "${call}: ${type} is none of u8, s8, u16, s16, u32, s32, f16, f32, f64 and c64")
    endif()
    foreach(specialisation IN LISTS arg_SPECIALIZE)
      separate_arguments(settings UNIX_COMMAND "${specialisation}")
      list(TRANSFORM settings REPLACE "^([^=]+)=(.*)$" "{\"\\1\", \\2}" OUTPUT_VARIABLE fixed)
      list(JOIN fixed ", " fixed)
      string(JOIN "_" stem ${id} ${type} ${settings})
      if(NOT arg_TYPES STREQUAL type)
        list(APPEND settings ${arg_TYPE_PARAMETER}=${halide_type_${type}})
      endif()
      foreach(isa IN LISTS halide_isas)
        string(MAKE_C_IDENTIFIER "${stem}_${isa}" function)
        set(arguments -g ${arg_GENERATOR}
          target=${isa_${isa}_HALIDE}-${features}-no_runtime-no_bounds_query ${settings} ${arg_PARAMS})
        add_custom_command(OUTPUT "${folder}/${function}.o"
          BYPRODUCTS "${folder}/${function}.stmt"
          COMMAND ${halide_aligned} $<TARGET_FILE:${generator}>
                  -f ${function} -e object,stmt -o "${folder}" ${arguments} ${rescheduling}
          DEPENDS ${generator} ${arg_SCHEDULE}
          COMMENT "Compiling the Halide pipeline ${function}" VERBATIM)
        if(arg_DEVICE)
          set(isa "")
        endif()
        list(APPEND arguments -- ${rescheduling})
        list(JOIN arguments ")text\", R\"text(" arguments)
        list(APPEND objects "${folder}/${function}.o")
        string(APPEND declarations
          "int ${function}_argv(void**);\nconst halide_filter_metadata_t* ${function}_metadata();\n")
        string(APPEND pipelines
          " {\"${type}\", {${fixed}}, \"${isa}\", ${function}_argv, ${function}_metadata,\n"
          "         {\"${halide_alignment}\", PIXBENCH_GENERATOR, R\"text(${arguments})text\"}},\n")
      endforeach()
    endforeach()
  endforeach()

  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/halide_variant.cpp.in" "${folder}/variant.cpp" @ONLY)
  add_library(${id}_pipelines STATIC ${objects})
  set_target_properties(${id}_pipelines PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${id}_pipelines INTERFACE ${support})
  target_sources(pixbench-worker-${arg_WORKER} PRIVATE "${folder}/variant.cpp")
  set_source_files_properties("${folder}/variant.cpp" TARGET_DIRECTORY pixbench-worker-${arg_WORKER}
    PROPERTIES COMPILE_DEFINITIONS "PIXBENCH_GENERATOR=\"$<TARGET_FILE:${generator}>\"")
  target_link_libraries(pixbench-worker-${arg_WORKER} PRIVATE ${id}_pipelines)
endfunction()
