# A script: describes the git state of `repository` in `output`, which it touches only on a change.
cmake_minimum_required(VERSION 3.25)

function(ask_git variable)
  execute_process(COMMAND git --no-optional-locks -C "${repository}" ${ARGN}
    OUTPUT_VARIABLE answer RESULT_VARIABLE failed OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(failed)
    set(answer "")
  endif()
  string(REPLACE "\"" "\\\"" answer "${answer}")
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

ask_git(commit rev-parse --verify HEAD)
ask_git(time log -1 --no-show-signature --format=%cI)
# The short form would be heads/NAME if a tag had the same name.
ask_git(branch symbolic-ref HEAD)
string(REGEX REPLACE "^refs/heads/(.*)$" "\\1" branch "${branch}")
# Only the commit's own header names the parents that a shallow clone lacks.
ask_git(object cat-file commit HEAD)
string(REGEX MATCH "^tree [0-9a-f]+(\nparent [0-9a-f]+)*" header "${object}")
string(REGEX MATCHALL "parent [0-9a-f]+" parents "${header}")
list(TRANSFORM parents REPLACE "parent (.*)" "\"\\1\"")
list(JOIN parents ", " parents)
ask_git(changes status --porcelain --untracked-files=no)
set(dirty true)
if(changes STREQUAL "")
  set(dirty false)
endif()
# The web address of an HTTP or SSH remote, without the user name and token that it may hold.
ask_git(remote config --get remote.origin.url)
string(REGEX REPLACE "(\\.git)?/+$" "" remote "${remote}/")
set(url "")
if(remote MATCHES "^(https?://)(.*@)?([-A-Za-z0-9._~:/]+)$")
  set(url "${CMAKE_MATCH_1}${CMAKE_MATCH_3}")
elseif(remote MATCHES "^(ssh://)?[^@/]+@([-A-Za-z0-9.]+)(:[0-9]+/|:|/)([-A-Za-z0-9._~/]+)$")
  set(url "https://${CMAKE_MATCH_2}/${CMAKE_MATCH_4}")
endif()
file(CONFIGURE OUTPUT "${output}" @ONLY
  CONTENT "#define PIXBENCH_SOURCE_FACTS \"@commit@\", \"@time@\", \"@branch@\", @dirty@, \"@url@\"\n#define PIXBENCH_SOURCE_PARENTS @parents@\n")
