cmake_minimum_required(VERSION 3.18)
project(loopfold VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Folds MAQAO ONE View loop profiles into one HDF5 store")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(LOOPFOLD_WERROR "Treat warnings as errors" OFF)
option(LOOPFOLD_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
# An installed program keeps finding the MPI and HDF5 it was built with, modules loaded or not.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON CACHE BOOL "Install with the dependencies' run paths")

include(tools/cmake/Dependencies.cmake)

add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE _FILE_OFFSET_BITS=64
                        LF_VERSION="${PROJECT_VERSION}")
# No fused multiply-add: a store must not depend on the machine that made it.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math
                    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings)
# An older GCC also warns of the members that a nested designated initialiser leaves zero.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 12)
  add_compile_options(-Wno-missing-field-initializers)
endif()
# Clang also takes every enum that is passed as an int for a change of sign.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  add_compile_options(-Wno-sign-conversion)
endif()
if(LOOPFOLD_WERROR)
  add_compile_options(-Werror)
endif()
if(LOOPFOLD_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
endif()

# A static library of every source in and below the named directories of src/.
function(loopfold_library name)
  list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  if(name STREQUAL loopfold_core)
    list(FILTER sources EXCLUDE REGEX "/src/read/stores/")
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src include)
endfunction()

# The core is not given the headers of MPI or HDF5, so it cannot come to depend on them.
loopfold_library(loopfold_core base model input read update study match analyze job init)
target_link_libraries(loopfold_core PUBLIC loopfold_core_dependencies)

loopfold_library(loopfold_store store/read store/format)
target_link_libraries(loopfold_store PUBLIC loopfold_core loopfold_store_dependencies)

loopfold_library(loopfold_commands parallel read/stores store/write store/publish aggregate query render report
                 cli)
target_link_libraries(loopfold_commands PUBLIC loopfold_store)

# The report's scripts, in the order in which the page runs them.
string(JOIN , report_scripts dom lists words view unpack study data tables heat axes lines bars parts
       ledgers threads findings summary effects history pairs compare series scaling hotspots grid
       configs detail main)
file(GLOB report_files src/report/page/*)
add_custom_command(OUTPUT report_page.c DEPENDS ${report_files} tools/cmake/EmbedPage.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/src/report/page
          -DSCRIPTS=${report_scripts} -DOUTPUT=report_page.c
          -P ${PROJECT_SOURCE_DIR}/tools/cmake/EmbedPage.cmake)
target_sources(loopfold_commands PRIVATE ${PROJECT_BINARY_DIR}/report_page.c)

add_executable(loopfold src/cli/main.c)
target_link_libraries(loopfold PRIVATE loopfold_commands)

add_library(loopfold_api SHARED src/api/api.c)
target_include_directories(loopfold_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(loopfold_api PRIVATE loopfold_store)
set_target_properties(loopfold_api PROPERTIES OUTPUT_NAME loopfold EXPORT_NAME loopfold
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(loopfold_api PRIVATE LINKER:--as-needed)
endif()

include(tools/cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
