// Runs a command in which some system calls fail, as they do in many containers.
// Usage: forbid perf|all COMMAND...

#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <string_view>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const unsigned int second =
      std::string_view(argv[1]) == "all" ? SYS_timer_create : SYS_perf_event_open;
  std::array<sock_filter, 5> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 1, 0),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, second, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{rules.size(), rules.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0)
    execvp(argv[2], argv + 2);
  std::perror("forbid");
  return 126;
}
