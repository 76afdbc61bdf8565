# Chooses the machine code of pixbench's own kernels, unless CMAKE_CUDA_ARCHITECTURES does.
#
# Compiling C++ to PTX takes four times as long as assembling that for one architecture. A file is
# therefore compiled once, and assembled for sm_75 and each later major architecture of the toolkit.
# The flags in `newer_variable` compile it a second time, with the instructions of sm_90.
# GPUs that are newer than the toolkit compile the PTX when they first load it.
function(_pixbench_choose_cuda_code variable newer_variable)
  if(CMAKE_CUDA_ARCHITECTURES)
    return()
  endif()
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "sm_(9|[1-9][0-9])0" newer "${known}")
  list(JOIN newer "," newer)
  set(${variable} "-gencode=arch=compute_75,code=[sm_75,sm_80,${newer},compute_75]" PARENT_SCOPE)
  set(${newer_variable} "-gencode=arch=compute_75,code=[sm_75,sm_80]" "-gencode=arch=compute_90,code=[${newer},compute_90]" PARENT_SCOPE)
endfunction()
