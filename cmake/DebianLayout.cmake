# CPack runs this on the staged files. Debian wants a few of them elsewhere than `cmake --install` puts them.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(share ${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${share}/man/man1/scalerace.1 COMMAND_ERROR_IS_FATAL ANY)

  set(copyright "scalerace is under the Apache License 2.0; see /usr/share/common-licenses/Apache-2.0.\n")
  file(WRITE ${share}/doc/scalerace/copyright "${copyright}")
  file(WRITE ${CPACK_TEMPORARY_DIRECTORY}/library/usr/share/doc/libscalerace-dev/copyright "${copyright}")
endif()
