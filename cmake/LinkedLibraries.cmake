# Finds the libraries that libscalerace.a needs at link time; it is installed, for find_package(scalerace).
set(scalerace_linked "")    # the targets to link
set(scalerace_packages "")  # the Debian packages that were looked for
set(scalerace_missing "")   # those of them that were not found

macro(scalerace_find package debian)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND scalerace_missing ${debian})
  endif()
  list(APPEND scalerace_packages ${debian})
  list(APPEND scalerace_linked ${ARGN})
endmacro()

macro(scalerace_find_module name module debian)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND scalerace_missing ${debian})
  endif()
  list(APPEND scalerace_packages ${debian})
  list(APPEND scalerace_linked PkgConfig::${name})
endmacro()

scalerace_find(Threads libc6-dev Threads::Threads)
scalerace_find(fmt libfmt-dev fmt::fmt)
scalerace_find(date libhowardhinnant-date-dev date::date-tz)
scalerace_find(ZLIB zlib1g-dev ZLIB::ZLIB)
scalerace_find(OpenSSL libssl-dev OpenSSL::SSL)
scalerace_find(PkgConfig pkg-config)
scalerace_find_module(yaml yaml-0.1 libyaml-dev)
scalerace_find_module(re2 re2 libre2-dev)

# `scalerace_hint` names all that is missing in one message.
macro(scalerace_name_missing)
  list(JOIN scalerace_missing " " scalerace_hint)
  # CMake does not fold an indented line, so the command can be pasted.
  set(scalerace_hint "scalerace needs libraries that are missing. On Debian or Ubuntu:\n  apt-get install ${scalerace_hint}\n")
endmacro()
