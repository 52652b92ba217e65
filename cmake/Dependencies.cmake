# Finds what loopfold links, as two interface targets. CMAKE_PREFIX_PATH points at other prefixes.

find_package(MPI REQUIRED COMPONENTS C)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 COMPONENTS C HL)
if(NOT HDF5_FOUND OR NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR
    "loopfold needs a parallel HDF5, and found none or a serial one (${HDF5_INCLUDE_DIRS}).\n"
    "On Debian or Ubuntu: apt-get install libhdf5-openmpi-dev. On a cluster: load the HDF5 module "
    "built for your MPI, or pass -DHDF5_ROOT=PREFIX. Then delete the build directory, as CMake "
    "remembers the HDF5 it found first.")
endif()

find_package(ZLIB REQUIRED)
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The C++ runtime is linked only for its demangler.
add_library(loopfold_core_dependencies INTERFACE)
target_include_directories(loopfold_core_dependencies SYSTEM INTERFACE
                           ${CJSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(loopfold_core_dependencies INTERFACE ${CJSON_LIBRARY} ZLIB::ZLIB stdc++ m)

add_library(loopfold_store_dependencies INTERFACE)
target_include_directories(loopfold_store_dependencies SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(loopfold_store_dependencies INTERFACE
                      ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} MPI::MPI_C)

# Optional: the same CRC-32 as zlib's, several times as fast.
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h)
find_library(LIBDEFLATE_LIBRARY deflate)
if(LIBDEFLATE_INCLUDE_DIR AND LIBDEFLATE_LIBRARY)
  target_compile_definitions(loopfold_store_dependencies INTERFACE LF_HAVE_LIBDEFLATE)
  target_include_directories(loopfold_store_dependencies SYSTEM INTERFACE ${LIBDEFLATE_INCLUDE_DIR})
  target_link_libraries(loopfold_store_dependencies INTERFACE ${LIBDEFLATE_LIBRARY})
endif()
