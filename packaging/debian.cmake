# The Debian package, which scripts/package builds.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sanwise)
set(CPACK_PACKAGE_CONTACT "Sanwise maintainers <maintainers@sanwise.invalid>"
  CACHE STRING "The package's Maintainer field; whoever hands the package out puts their own")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "checks and diagnoses storage area networks")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Sanwise validates captures of Fibre Channel switches, hosts and arrays against
best practices, predicts what a zoning change will do, finds the cause of a
failure in monitoring data, and learns rules from problem reports.

The package includes the shipped plugins and rules, and the SDK for more.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Libraries are read off the executable and every plugin, so only data is listed.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, make, libeigen3-dev")

# Debian's tools want a change log in their own format.
string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/changelog
  "sanwise (${PROJECT_VERSION}) bookworm; urgency=medium\n\n  * See CHANGELOG.md.\n\n"
  " -- ${CPACK_PACKAGE_CONTACT}  ${today}\n")
execute_process(COMMAND gzip -9nf ${CMAKE_CURRENT_BINARY_DIR}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION share/doc/sanwise)

include(CPack)
