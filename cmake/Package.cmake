# What `cpack` makes: one .tar.gz of everything, and a .deb for each component.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME scalerace-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The scalerace maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of races between Kubernetes scaling controllers")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME scalerace)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "Simulates how the Cluster Autoscaler, Gardener's machine-controller-manager,
AWS Auto Scaling groups and the HPA act on each other through a slow,
unreliable API. It reproduces incidents, and proves scaling policies in CI.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libscalerace-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
list(JOIN scalerace_linked_packages ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS)
string(APPEND CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS ", tzdata")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
  "The static library, headers and CMake package with which a C++ program adds a
policy of its own, and runs scenarios.")

include(CPack)
