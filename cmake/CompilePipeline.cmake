# A script: runs `command`, which compiles the pipeline `function` into `folder`, and writes the end
# of its row of the GeneratorTable. If `autoscheduler` is set, a failure goes into the row instead,
# since it must not keep the other schedules from being timed.
cmake_minimum_required(VERSION 3.25)

set(seconds 600)
set(stem "${folder}/${function}")
if(NOT autoscheduler)
  execute_process(COMMAND ${command} RESULT_VARIABLE result)
else()
  execute_process(COMMAND ${command} RESULT_VARIABLE result TIMEOUT ${seconds} OUTPUT_QUIET ERROR_VARIABLE errors)
endif()

if(result EQUAL 0)
  file(WRITE "${stem}.inc" "${function}_argv, ${function}_metadata, nullptr\n")
elseif(autoscheduler)
  # In the build's own log, these would be taken for the cause of a later failure.
  file(WRITE "${stem}.log" "${errors}")
  message("${autoscheduler} gave no schedule; see ${stem}.log")
  set(reason "${result}")
  if(result MATCHES "timeout")
    set(reason "it took more than ${seconds} s")
  elseif(errors MATCHES "[Ee]rror[^\n]*(\n[^\n]+)?")
    string(REPLACE "\n" " " reason "${CMAKE_MATCH_0}")
  endif()
  string(SUBSTRING "${reason}" 0 400 reason)
  file(WRITE "${stem}.inc" "nullptr, nullptr, R\"text(${autoscheduler} gave no schedule: ${reason})text\"\n")
  file(WRITE "${stem}.a" "!<arch>\n")
else()
  message(FATAL_ERROR "the generator did not compile ${function}")
endif()
