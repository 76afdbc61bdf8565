# Cross-compiles with Debian's toolchain. scripts/check-arm unpacks the libraries into `sysroot`.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET sysroot NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../build/aarch64/sysroot")
set(libraries "${sysroot}/usr/lib/aarch64-linux-gnu")
list(APPEND CMAKE_PREFIX_PATH "${sysroot}/usr")
set(ENV{PKG_CONFIG_LIBDIR} "${libraries}/pkgconfig:/usr/share/pkgconfig")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${libraries} -Wl,-rpath,${libraries}")
# Only its headers are used.
file(GLOB Boost_DIR "/usr/lib/x86_64-linux-gnu/cmake/Boost-*")

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
