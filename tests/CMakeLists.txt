# Each unit/test_*.c is a CMocka program, and each cli/test_*.py a pytest file that runs loopfold.

set(unit_seconds 120)
set(cli_seconds 1200)
set(environment "")
if(LOOPFOLD_SANITIZE)
  set(cli_seconds 2400)
  # Status 1 is the program's own, and tests expect it.
  # GCC 12's runtime misreads a plugin's thread-local block that starts 16 bytes into a page, and
  # the leak check then crashes: https://github.com/google/sanitizers/issues/1322
  set(environment LOOPFOLD_SANITIZED=1 UBSAN_OPTIONS=print_stacktrace=1:exitcode=99
                  ASAN_OPTIONS=exitcode=99:intercept_tls_get_addr=0
                  LSAN_OPTIONS=print_suppressions=0)
endif()

# A build needs no test tools, but a test run without them must not pass for a whole one.
function(add_missing_suite suite need)
  message(STATUS "No ${need}: the ${suite} tests cannot run")
  add_test(NAME ${suite}.cannot_run COMMAND ${CMAKE_COMMAND} -E echo
           "The ${suite} tests need ${need}. Install what is missing, and configure again.")
  set_tests_properties(${suite}.cannot_run PROPERTIES WILL_FAIL TRUE)
endfunction()

add_executable(read_stats ${PROJECT_SOURCE_DIR}/docs/examples/read_stats/read_stats.c)
target_link_libraries(read_stats PRIVATE loopfold_api)
# Built with the header of the first release, whose programs must run on every later library.
add_executable(library_client cli/library_client.c)
target_include_directories(library_client BEFORE PRIVATE stores/0.1.0)
target_link_libraries(library_client PRIVATE loopfold_api)
add_executable(match_executions cli/match_executions.c)
target_link_libraries(match_executions PRIVATE loopfold_core)
add_executable(dump_export cli/dump_export.c)
target_link_libraries(dump_export PRIVATE loopfold_core)
add_executable(dump_schema cli/dump_schema.c)
target_link_libraries(dump_schema PRIVATE loopfold_core)

# fuzz/run links these with libFuzzer. Here they only keep compiling, and get to clang-tidy.
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_targets OBJECT ${fuzz_targets})
target_link_libraries(fuzz_targets PRIVATE loopfold_core)

add_library(mpi_leaks OBJECT EXCLUDE_FROM_ALL sanitize/mpi_leaks.c)
target_link_libraries(mpi_leaks PRIVATE MPI::MPI_C)
if(LOOPFOLD_SANITIZE)
  target_link_libraries(loopfold PRIVATE mpi_leaks)
  set_target_properties(mpi_leaks PROPERTIES C_VISIBILITY_PRESET default)
endif()

find_library(CMOCKA_LIBRARY cmocka)
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
if(CMOCKA_LIBRARY AND CMOCKA_INCLUDE_DIR)
  file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
  foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_include_directories(${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
    target_link_libraries(${name} PRIVATE loopfold_commands ${CMOCKA_LIBRARY})
    add_test(NAME unit.${name} COMMAND ${name})
    set_tests_properties(unit.${name} PROPERTIES TIMEOUT ${unit_seconds}
                         ENVIRONMENT "${environment}")
  endforeach()
else()
  add_missing_suite(unit CMocka)
endif()

# The python3 on PATH may be a private one that lacks the system's modules, or the other way round.
set(modules pytest h5py pandas xarray h5netcdf scipy jsonschema matplotlib pip setuptools wheel)
foreach(candidate python3 /usr/bin/python3)
  if(NOT LOOPFOLD_PYTHON)
    execute_process(
      COMMAND ${candidate} -c "import importlib.util, sys
if all(map(importlib.util.find_spec, sys.argv[1:])): print(sys.executable)" ${modules}
      OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    set(LOOPFOLD_PYTHON "${python}" CACHE FILEPATH "The Python that runs the tests" FORCE)
  endif()
endforeach()

# CI sanitizes what parses, stores and updates, which is every test without the label `downstream`.
# These files ask questions of a finished store, or check how the program is installed and started.
string(JOIN | downstream baselines best caveats docs explain findings golden histories init install
       job_schema launchers methods missing_suites python query_output questions real_analyses
       real_explain real_questions report.* significance simulator slurm steps)

if(LOOPFOLD_PYTHON)
  list(APPEND environment LOOPFOLD=$<TARGET_FILE:loopfold> LOOPFOLD_MPIEXEC=${MPIEXEC_EXECUTABLE})
  file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
  foreach(source IN LISTS cli_tests)
    get_filename_component(name ${source} NAME_WE)
    # `python -m` finds the plugin in the working directory.
    add_test(NAME cli.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND ${LOOPFOLD_PYTHON} -m pytest -q -ra -p ctest_skip -p no:cacheprovider ${source})
    set_tests_properties(cli.${name} PROPERTIES TIMEOUT ${cli_seconds} SKIP_RETURN_CODE 77
                         ENVIRONMENT "${environment}")
    if(name MATCHES "^test_(${downstream})$")
      set_tests_properties(cli.${name} PROPERTIES LABELS downstream)
    endif()
  endforeach()
else()
  list(JOIN modules ", " modules)
  add_missing_suite(cli "Python with ${modules}")
endif()

# What tests/cli preloads to make system calls fail. It must load in programs with no sanitizer too.
add_library(faults MODULE faults/faults.c)
target_link_libraries(faults PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
target_compile_options(faults PRIVATE -fno-sanitize=all)
target_link_options(faults PRIVATE -fno-sanitize=all)

# What the benchmarks preload to simulate a core for each rank.
add_library(simulated_clock MODULE bench/simulated_clock.c)
target_link_libraries(simulated_clock PRIVATE MPI::MPI_C)
target_compile_options(simulated_clock PRIVATE -fno-sanitize=all)
target_link_options(simulated_clock PRIVATE -fno-sanitize=all)
set_target_properties(simulated_clock PROPERTIES C_VISIBILITY_PRESET default)

# No name means two things: every header compiles beside every other.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.h
     ${PROJECT_SOURCE_DIR}/include/*.h)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(GENERATE OUTPUT all_headers.c CONTENT "${includes}")
add_library(all_headers OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/all_headers.c)
target_link_libraries(all_headers PRIVATE loopfold_commands)
target_compile_options(all_headers PRIVATE -Werror) # a macro defined twice is only a warning
add_test(NAME structure.headers
         COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target all_headers)

get_directory_property(targets DIRECTORY ${PROJECT_SOURCE_DIR} BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^loopfold")
set(objects "")
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC_LIBRARY|SHARED_LIBRARY|EXECUTABLE)$")
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
  endif()
endforeach()
add_test(NAME structure.circles COMMAND_EXPAND_LISTS
         COMMAND ${PROJECT_SOURCE_DIR}/tools/check-circles ${CMAKE_NM} ${objects})
set_tests_properties(structure.headers structure.circles PROPERTIES TIMEOUT ${cli_seconds}
                     LABELS downstream)
