# The executable finds plugins and rules by their place beside it, so an installation can be moved
# and its folders cannot be chosen one by one. sanwise_add_plugin installs the plugins.
set_target_properties(sanwise_sdk PROPERTIES EXPORT_NAME sdk)
set_target_properties(sanwise_eigen PROPERTIES EXPORT_NAME eigen)
install(TARGETS sanwise sanwise_sdk sanwise_eigen EXPORT SanwiseTargets RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/sanwise DESTINATION share)
install(DIRECTORY ../sdk/include/sanwise DESTINATION include)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/sanwise PATTERN build EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE copyright DESTINATION share/doc/sanwise)

# find_package(Sanwise), from an installation and from the build tree alike.
include(CMakePackageConfigHelpers)
set(package lib/cmake/Sanwise)
set(built_package ${PROJECT_BINARY_DIR}/${package})
foreach(file SanwiseConfig.cmake SanwisePlugin.cmake)
  configure_file(../sdk/${file} ${built_package}/${file} COPYONLY)
  install(FILES ../sdk/${file} DESTINATION ${package})
endforeach()
write_basic_package_version_file(${built_package}/SanwiseConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${built_package}/SanwiseConfigVersion.cmake DESTINATION ${package})
export(EXPORT SanwiseTargets NAMESPACE Sanwise:: FILE ${built_package}/SanwiseTargets.cmake)
install(EXPORT SanwiseTargets NAMESPACE Sanwise:: DESTINATION ${package})

# The executable writes its own man page and completion, so they cannot fall behind its options.
set(man_page ${CMAKE_CURRENT_BINARY_DIR}/sanwise.1)
set(completions ${CMAKE_CURRENT_BINARY_DIR}/completions)
file(MAKE_DIRECTORY ${completions})
add_custom_command(
  OUTPUT ${man_page}.gz ${completions}/sanwise ${completions}/_sanwise ${completions}/sanwise.fish
  COMMAND sanwise generate man --output ${man_page}
  COMMAND gzip -9nf ${man_page}
  COMMAND sanwise generate bash --output ${completions}/sanwise
  COMMAND sanwise generate zsh --output ${completions}/_sanwise
  COMMAND sanwise generate fish --output ${completions}/sanwise.fish
  DEPENDS sanwise
  COMMENT "Writing the man page and shell completion")
add_custom_target(manual DEPENDS ${man_page}.gz)
add_dependencies(product manual)
install(FILES ${man_page}.gz DESTINATION share/man/man1)
install(FILES ${completions}/sanwise DESTINATION share/bash-completion/completions)
install(FILES ${completions}/_sanwise DESTINATION share/zsh/vendor-completions)
install(FILES ${completions}/sanwise.fish DESTINATION share/fish/vendor_completions.d)

include(debian.cmake)
