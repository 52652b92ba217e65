# Finds what loopfold links, as two interface targets. CMAKE_PREFIX_PATH points at other prefixes.

find_package(MPI REQUIRED COMPONENTS C)

# Debian keeps Open MPI and MPICH side by side, each with its own HDF5 and launcher. Take those that
# belong to the MPI just found: a mixture links, and then crashes.
set(debian_mpi "")
if(EXISTS /etc/debian_version AND MPI_C_INCLUDE_DIRS MATCHES
   "^/usr/(lib|include)/[^/;]+/(openmpi|mpich)")
  set(debian_mpi ${CMAKE_MATCH_2})
  if(NOT HDF5_ROOT AND NOT DEFINED ENV{HDF5_ROOT})
    find_program(HDF5_C_COMPILER_EXECUTABLE NAMES h5pcc.${debian_mpi} h5pcc NAMES_PER_DIR)
  endif()
  if(MPIEXEC_EXECUTABLE MATCHES "^(/usr)?/bin/mpiexec$" AND EXISTS /usr/bin/mpiexec.${debian_mpi})
    set(MPIEXEC_EXECUTABLE /usr/bin/mpiexec.${debian_mpi} CACHE FILEPATH "MPI's launcher" FORCE)
  endif()
endif()

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 COMPONENTS C HL)
# HDF5_IS_PARALLEL is unset when an older CMake finds HDF5 2, so ask the header.
set(hdf5_is_parallel "")
foreach(directory IN LISTS HDF5_INCLUDE_DIRS)
  if(NOT hdf5_is_parallel AND EXISTS ${directory}/H5pubconf.h)
    file(STRINGS ${directory}/H5pubconf.h hdf5_is_parallel REGEX "^#define H5_HAVE_PARALLEL 1")
  endif()
endforeach()
if(NOT HDF5_FOUND OR NOT (HDF5_IS_PARALLEL OR hdf5_is_parallel))
  message(FATAL_ERROR
    "loopfold needs a parallel HDF5, and found none or a serial one (${HDF5_INCLUDE_DIRS}).\n"
    "On Debian or Ubuntu: apt-get install libhdf5-openmpi-dev. On a cluster: load the HDF5 module "
    "built for your MPI, or pass -DHDF5_ROOT=PREFIX. Then delete the build directory, as CMake "
    "remembers the HDF5 it found first.")
endif()

# H5Pset_file_locking came with 1.12.1, and was added to the older series in 1.10.7.
if(HDF5_VERSION AND (HDF5_VERSION VERSION_LESS 1.10.7 OR
                     (HDF5_VERSION VERSION_GREATER_EQUAL 1.11 AND HDF5_VERSION VERSION_LESS 1.12.1)))
  message(FATAL_ERROR
    "loopfold needs HDF5 1.10.7 or later, other than 1.12.0, and found ${HDF5_VERSION} "
    "(${HDF5_INCLUDE_DIRS}).\n"
    "Load a newer parallel HDF5 module, or pass -DHDF5_ROOT=PREFIX. Then delete the build "
    "directory, as CMake remembers the HDF5 it found first.")
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The C++ runtime is linked only for its demangler.
add_library(loopfold_core_dependencies INTERFACE)
target_include_directories(loopfold_core_dependencies SYSTEM INTERFACE
                           ${CJSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(loopfold_core_dependencies INTERFACE ${CJSON_LIBRARY} ZLIB::ZLIB stdc++ m)

option(LOOPFOLD_LIBARCHIVE "Read archives, if libarchive is found" ON)
find_package(LibArchive 3.3.3)
if(LOOPFOLD_LIBARCHIVE AND LibArchive_FOUND)
  target_compile_definitions(loopfold_core_dependencies INTERFACE LF_HAVE_LIBARCHIVE)
  target_link_libraries(loopfold_core_dependencies INTERFACE LibArchive::LibArchive)
endif()

add_library(loopfold_store_dependencies INTERFACE)
target_include_directories(loopfold_store_dependencies SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(loopfold_store_dependencies INTERFACE
                      ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} MPI::MPI_C Threads::Threads)

# The same CRC-32 and deflate format as zlib's, faster.
option(LOOPFOLD_ISAL "Use ISA-L if it is found" ON)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_library(ISAL_LIBRARY isal)
if(LOOPFOLD_ISAL AND ISAL_INCLUDE_DIR AND ISAL_LIBRARY)
  target_compile_definitions(loopfold_store_dependencies INTERFACE LF_HAVE_ISAL)
  target_include_directories(loopfold_store_dependencies SYSTEM INTERFACE ${ISAL_INCLUDE_DIR})
  target_link_libraries(loopfold_store_dependencies INTERFACE ${ISAL_LIBRARY})
endif()
