# What `cmake --install` puts in place: the components `program` and `library`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Installs what `scalerace ARGUMENTS...` prints, as `path`.
function(scalerace_install_output path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(file ${PROJECT_BINARY_DIR}/share/${name})
  add_custom_command(OUTPUT ${file} COMMAND scalerace ${ARGN} > ${file} DEPENDS scalerace VERBATIM)
  target_sources(scalerace_installed PRIVATE ${file})
  install(FILES ${file} DESTINATION ${folder} COMPONENT program)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
add_custom_target(scalerace_installed ALL)
add_dependencies(scalerace_installed scalerace scalerace_archive)

install(TARGETS scalerace COMPONENT program)
scalerace_install_output(${CMAKE_INSTALL_MANDIR}/man1/scalerace.1 man)
scalerace_install_output(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/scalerace completion bash)
scalerace_install_output(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/scalerace.fish completion fish)
scalerace_install_output(${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_scalerace completion zsh)
scalerace_install_output(${CMAKE_INSTALL_DATADIR}/scalerace/scenario.schema.json schema)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program PATTERN __pycache__ EXCLUDE PATTERN library EXCLUDE REGEX "/images/.*\\.sh$" EXCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/scalerace)
write_basic_package_version_file(scalerace-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS scalerace_archive EXPORT scalerace-targets ARCHIVE COMPONENT library FILE_SET HEADERS COMPONENT library)
install(EXPORT scalerace-targets NAMESPACE scalerace:: DESTINATION ${config_folder} COMPONENT library)
install(FILES cmake/scalerace-config.cmake cmake/LinkedLibraries.cmake ${PROJECT_BINARY_DIR}/scalerace-config-version.cmake
  DESTINATION ${config_folder} COMPONENT library)
install(DIRECTORY docs/library DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs COMPONENT library)
