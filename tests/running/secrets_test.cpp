#include "running/exec/secrets.h"

#include <doctest/doctest.h>

namespace scalerace::exec {
namespace {

TEST_CASE("the value of a variable is hidden, however it is quoted") {
  CHECK(hide_environment("exec:A=1 b_2=x+y ./p") == "exec:A=*** b_2=*** ./p");
  CHECK(hide_environment(R"(A='x y' B="x \" y"z C=x\ y p)") == "A=*** B=*** C=*** p");
  CHECK(hide_environment("A=$(cat 'a b' c) B=`d e` C=${D:-x y} p") == "A=*** B=*** C=*** p");
  CHECK(hide_environment("env api-token=x p") == "env api-token=*** p");
  CHECK(hide_environment("export A=x;p") == "export A=***;p");
  CHECK(hide_environment("env 'A=x y' \"B=z w\" p") == "env 'A=***' \"B=***\" p");
  CHECK(hide_environment("docker run -e A=x --env=B=y -eC=z p") ==
        "docker run -e A=*** --env=B=*** -eC=*** p");
  CHECK(hide_environment(R"(sh -c "cd d; A=\"x y\" p")").find('y') == std::string::npos);
}

TEST_CASE("a command without variables stays as it is") {
  for (const char* command : {"exec:python3 p.py --level=3 --maxAge=3 --url=http://x/?a=1", "test 1 = 1", ""})
    CHECK(hide_environment(command) == command);
}

}  // namespace
}  // namespace scalerace::exec
