"""The system calls that a read-only command may make, as `name:x86-64:aarch64`. Any other is refused."""

from typing import Dict

_TABLE = """
# Descriptors. Writing needs one that Landlock let us open.
read:0:63 write:1:64 readv:19:65 writev:20:66 pread64:17:67 pwrite64:18:68 preadv:295:69 pwritev:296:70
preadv2:327:286 pwritev2:328:287 lseek:8:62 close:3:57 close_range:436:436 dup:32:23 dup2:33:- dup3:292:24
pipe:22:- pipe2:293:59 sendfile:40:71 splice:275:76 tee:276:77 copy_file_range:326:285 fadvise64:221:223
readahead:187:213 flock:73:32 fsync:74:82 fdatasync:75:83 ftruncate:77:46 fallocate:285:47
# Looking at files.
stat:4:- fstat:5:80 lstat:6:- newfstatat:262:79 statx:332:291 statfs:137:43 fstatfs:138:44 access:21:-
faccessat:269:48 faccessat2:439:439 readlink:89:- readlinkat:267:78 getdents:78:- getdents64:217:61
getcwd:79:17 chdir:80:49 fchdir:81:50 umask:95:166 getxattr:191:8 lgetxattr:192:9 fgetxattr:193:10
listxattr:194:11 llistxattr:195:12 flistxattr:196:13
# Changing files, which every version of Landlock confines to the scratch folder.
creat:85:- mkdir:83:- mkdirat:258:34 rmdir:84:- unlink:87:- unlinkat:263:35 rename:82:- renameat:264:38
renameat2:316:276 symlink:88:- symlinkat:266:36
# Memory, and waiting.
brk:12:214 mmap:9:222 munmap:11:215 mremap:25:216 mprotect:10:226 madvise:28:233 msync:26:227 mincore:27:232
membarrier:324:283 memfd_create:319:279 get_mempolicy:239:236 poll:7:- ppoll:271:73 select:23:-
pselect6:270:72 epoll_create:213:- epoll_create1:291:20 epoll_ctl:233:21 epoll_wait:232:- epoll_pwait:281:22
epoll_pwait2:441:441 eventfd:284:- eventfd2:290:19 signalfd4:289:74 timerfd_create:283:85
timerfd_settime:286:86 timerfd_gettime:287:87
# Talking over a `socketpair`. No other socket can be made.
sendto:44:206 recvfrom:45:207 sendmsg:46:211 recvmsg:47:212 shutdown:48:210 getsockname:51:204
getpeername:52:205 getsockopt:55:209 setsockopt:54:208
# The command's own processes, signals and clocks.
clone:56:220 fork:57:- vfork:58:- execve:59:221 execveat:322:281 exit:60:93 exit_group:231:94 wait4:61:260
waitid:247:95 futex:202:98 set_tid_address:218:96 set_robust_list:273:99 rseq:334:293 arch_prctl:158:-
prctl:157:167 sched_yield:24:124 sched_getaffinity:204:123 sched_getparam:143:121 sched_getscheduler:145:120
getcpu:309:168 rt_sigaction:13:134 rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigsuspend:130:133
rt_sigpending:127:136 rt_sigtimedwait:128:137 sigaltstack:131:132 restart_syscall:219:128 pause:34:-
alarm:37:- getitimer:36:102 setitimer:38:103 timer_create:222:107 timer_settime:223:110
timer_gettime:224:108 timer_delete:226:111 nanosleep:35:101 clock_nanosleep:230:115 clock_gettime:228:113
clock_getres:229:114 gettimeofday:96:169 time:201:- times:100:153
# Who and where we are.
getpid:39:172 getppid:110:173 gettid:186:178 getpgrp:111:- getpgid:121:155 setpgid:109:154 getsid:124:156
getuid:102:174 geteuid:107:175 getgid:104:176 getegid:108:177 getresuid:118:148 getresgid:120:150
setresuid:117:147 setresgid:119:149 getgroups:115:158 capget:125:90 getpriority:140:141 getrlimit:97:163
getrusage:98:165 uname:63:160 sysinfo:99:179 getrandom:318:278
# Allowed only with the arguments that `_seccomp` names.
open:2:- openat:257:56 kill:62:129 fcntl:72:25 ioctl:16:29 prlimit64:302:261 socketpair:53:199
"""

MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
"""Each machine's AUDIT_ARCH, in the order of the table's columns."""


def numbers_on(machine: str) -> Dict[str, int]:
    column = 1 + list(MACHINES).index(machine)
    entries = (entry.split(":") for line in _TABLE.splitlines() for entry in line.partition("#")[0].split())
    return {entry[0]: int(entry[column]) for entry in entries if entry[column] != "-"}
