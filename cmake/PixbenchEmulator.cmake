# Compiles CUDA sources for pixbench::emulator, with the host compiler.

function(_pixbench_add_emulated_source target file)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file PARENT_PATH folder)
  string(MD5 hash "${file}")
  string(SUBSTRING ${hash} 0 8 hash)
  get_target_property(binary_folder ${target} BINARY_DIR)
  set(translated "${binary_folder}/${target}.emulated/${hash}/${name}.cpp")
  _pixbench_translate_for_emulator("${file}" "${translated}")
  target_sources(${target} PRIVATE "${translated}")

  # A misaligned load faults on a GPU, so here it must too.
  set(flags -O2 "-iquote${folder}" -fsanitize=alignment -fno-sanitize-recover=alignment -fno-strict-aliasing
    -ffp-contract=off -fno-math-errno -Wno-unknown-pragmas)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND flags -mpopcnt)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags -fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -fsanitize-coverage=trace-pc -Wno-tsan
      # Each access must keep its width, and must not hide in a library call.
      -fno-tree-sra -fno-ipa-sra -fno-tree-vectorize -fno-tree-loop-distribute-patterns
      -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -U_FORTIFY_SOURCE
      # An access is known by its address in the code, so no code may be duplicated or merged.
      -fno-thread-jumps -fno-tree-dominator-opts -fno-tree-ch -fno-tree-tail-merge -fno-crossjumping -fno-tree-pre
      -fno-code-hoisting -fno-reorder-blocks -fno-reorder-blocks-and-partition -fno-optimize-sibling-calls -fno-ipa-icf
      -fno-split-paths -fno-unswitch-loops -fno-split-loops -fno-peel-loops)
  endif()
  set_source_files_properties("${translated}" TARGET_DIRECTORY ${target} PROPERTIES
    COMPILE_OPTIONS "${flags}" SKIP_UNITY_BUILD_INCLUSION TRUE)
endfunction()

# Sets `variable` to the first feature in the code that the emulator lacks, or would get wrong.
function(_pixbench_find_missing_feature variable code)
  set(headers "cooperative_groups|cuda_fp16|cuda_bf16|cuda_fp8|cuda_pipeline|mma|cub/|thrust/|cuda/|cublas|cufft|curand|npp")
  set(names "__CUDA_ARCH__|__managed__|__activemask|__match_[a-z_]+|__reduce_[a-z_]+|__syncthreads_[a-z]+|(tex|surf)[123]D[A-Za-z]*")
  string(APPEND names "|cuda(Graph|Texture|CreateTexture|MallocManaged|MallocPitch|LaunchCooperative|StreamBeginCapture)[A-Za-z_]*")
  if(code MATCHES "#[ \t]*include[ \t]*[<\"]((${headers})[^>\"]*)[>\"]")
    set(${variable} "the header ${CMAKE_MATCH_1}" PARENT_SCOPE)
  elseif(code MATCHES "[^A-Za-z0-9_](asm|__asm__)[ \t]*(volatile|__volatile__)?[ \t]*\\(")
    set(${variable} "inline PTX (asm)" PARENT_SCOPE)
  elseif(code MATCHES "[^A-Za-z0-9_](${names})[^A-Za-z0-9_]")
    set(${variable} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  else()
    set(${variable} "" PARENT_SCOPE)
  endif()
endfunction()

# Writes a file that the host compiler can parse. Most only need to be included as they are.
function(_pixbench_translate_for_emulator file translated)
  set(text "#include \"${file}\"\n")
  # pixbench's own kernels need no translation, and so an edit to one need not run CMake again.
  if(NOT PROJECT_NAME STREQUAL "pixbench")
    set(device_table "(__device__[ \t]+(static[ \t]+)?const|const[ \t]+__device__|__device__[ \t]+constexpr)([ \t]+)([^;(){}=]*\\[)")
    set(files "${file}")
    set(unread "${file}")
    while(unread)
      list(POP_FRONT unread next)
      _pixbench_read_code(code "${next}")
      _pixbench_find_missing_feature(missing " ${code} ")
      if(missing)
        message(FATAL_ERROR "${next} uses ${missing}, which pixbench's CUDA emulator lacks.")
      endif()
      cmake_path(GET next PARENT_PATH folder)
      string(REGEX MATCHALL "#[ \t]*include[ \t]*\"[^\"]+" headers "${code}")
      list(TRANSFORM headers REPLACE "^[^\"]*\"" "")
      foreach(header IN LISTS headers)
        cmake_path(ABSOLUTE_PATH header BASE_DIRECTORY "${folder}" NORMALIZE)
        if(EXISTS "${header}" AND NOT header IN_LIST files)
          list(APPEND files "${header}")
          list(APPEND unread "${header}")
        endif()
      endforeach()
      if(NOT next STREQUAL file AND code MATCHES "<<<|extern[ \t]+__shared__")
        message(FATAL_ERROR "${next} uses '${CMAKE_MATCH_0}', which pixbench's CUDA emulator can translate only in a .cu file.")
      endif()
      if(NOT next STREQUAL file AND code MATCHES "${device_table}")
        message(FATAL_ERROR "${next} has a constant __device__ array, whose loads pixbench's CUDA emulator can count only in a .cu file.")
      endif()
    endwhile()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

    file(READ "${file}" text)
    string(ASCII 239 187 191 byte_order_mark)
    string(REGEX REPLACE "^${byte_order_mark}" "" text "${text}")
    set(space "[ \t\r\n]*")
    string(REGEX REPLACE "([A-Za-z_:][A-Za-z0-9_:]*(<[^;{}()]*>)?)${space}<<<([^;]*)>>>${space}\\("
      "::pixbench::emulator::triple_chevrons([&](const auto&... pixbench_arguments) { \\1(pixbench_arguments...); }, \\3)(" text "${text}")
    set(dynamic "extern[ \t]+__shared__[ \t]+(__align__\\([^;]*\\)[ \t]+)?([^;]*[ *])([A-Za-z_][A-Za-z0-9_]*)[ \t]*\\[[ \t]*\\]")
    # Outside a function, which the missing indentation shows, the array gets the greatest size that a block can ask for.
    string(REGEX REPLACE "\n${dynamic}" "\nstatic __shared__ \\2 \\3[(228 << 10) / sizeof(\\2)]" text "${text}")
    # The compiler does not report loads from a constant, but a GPU keeps such a table in global memory.
    # Older versions of CMake cannot refer to a group that did not match, so `static` is moved out of the way first.
    string(REGEX REPLACE "__device__[ \t]+static[ \t]+const" "static __device__ const" text "${text}")
    string(REGEX REPLACE "${device_table}" "__device__ \\4" text "${text}")
    string(REGEX REPLACE "${dynamic}"
      "auto* const \\3 = ::pixbench::cuda::shared_memory<\\2>()" text "${text}")
    set(text "#line 1 \"${file}\"\n${text}")
  endif()
  file(WRITE "${translated}.new" "#include <cuda_runtime.h>\n${text}")
  file(COPY_FILE "${translated}.new" "${translated}" ONLY_IF_DIFFERENT)
endfunction()
