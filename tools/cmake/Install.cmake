# What `cmake --install` and CPack deliver. The installed tree can be moved as a whole.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS loopfold)
install(TARGETS loopfold_api EXPORT loopfold INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/loopfold TYPE INCLUDE)
# All that must be built before installing, without the tests.
add_custom_target(installable)
add_dependencies(installable loopfold loopfold_api)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/loopfold)
install(EXPORT loopfold NAMESPACE loopfold:: FILE loopfold-config.cmake
        DESTINATION ${package_directory})
write_basic_package_version_file(loopfold-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/loopfold-config-version.cmake DESTINATION ${package_directory})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tools/packaging/loopfold.pc.in loopfold.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/loopfold.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Under /usr, Debian's Python looks there by itself.
set(LOOPFOLD_PYTHON_DIRECTORY lib/python3/dist-packages CACHE STRING
    "Where the Python module goes, under the prefix")
install(DIRECTORY src/python/loopfold DESTINATION ${LOOPFOLD_PYTHON_DIRECTORY}
        PATTERN __pycache__ EXCLUDE)

install(DIRECTORY data docs/examples jobs slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/loopfold
        PATTERN *.h5 EXCLUDE)
install(FILES tools/packaging/job.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/loopfold)
install(FILES tools/packaging/loopfold.bash RENAME loopfold
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC PATTERN examples EXCLUDE)

option(LOOPFOLD_MAN_PAGES "Make the man pages, which runs the program while building" ON)
if(LOOPFOLD_MAN_PAGES AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT man1/loopfold.1 VERBATIM
    COMMAND sh ${PROJECT_SOURCE_DIR}/tools/man/generate $<TARGET_FILE:loopfold> man1
    DEPENDS loopfold tools/man/generate tools/man/command.awk tools/man/loopfold.1.in)
  add_custom_target(man_pages ALL DEPENDS man1/loopfold.1)
  add_dependencies(installable man_pages)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The loopfold project")
set(CPACK_PACKAGE_DESCRIPTION "Aggregates loop profiles in parallel with MPI, and says what scales,
what changed and what to fix.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "hdf5-tools, python3-h5py, python3-pandas")
if(debian_mpi STREQUAL "mpich")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS mpich)
elseif(debian_mpi STREQUAL "openmpi")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
endif()

# The patterns see absolute paths, and the checkout may itself be under a folder called build.
string(REGEX REPLACE "[^A-Za-z0-9/]" "." root "${PROJECT_SOURCE_DIR}")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME loopfold-${PROJECT_VERSION})
set(CPACK_SOURCE_IGNORE_FILES "^${root}/(build[^/]*/|\\.git(/|$)|(jobs/)?[^/]*\\.(h5|out|html)$)"
    "^${root}/src/python/(build|[^/]*\\.egg-info)/"
    "/(__pycache__|\\.mypy_cache|\\.pytest_cache)/")
include(CPack)
