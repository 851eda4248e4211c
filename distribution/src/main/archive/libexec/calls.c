/* The native half of dev.muster.posix.StubCalls, which make-cache compiles. Without it Muster uses Java's FFM API,
   whose first call costs about as much as the start of an empty JVM.

   It must load on glibc 2.28 wherever it was built, so make-cache links it to no C library, and it takes each function
   from the one that the JVM has loaded. Use only functions that were there by then, and that no newer header renames,
   as they do strtol and sscanf. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <jni.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

#define METHOD(name) JNICALL Java_dev_muster_posix_StubCalls_##name
#define UNUSED __attribute__((unused))

/* Variadic, as some of the functions are. Integers and pointers travel in the same registers either way. */
typedef long function(long, ...);

/* The JVM may change errno before Java gets to ask. */
static __thread int last_errno;

JNIEXPORT jlong METHOD(find)(JNIEnv *env, UNUSED jobject self, jstring name) {
  const char *text = (*env)->GetStringUTFChars(env, name, NULL);
  if (!text) return 0;
  void *address = dlsym(RTLD_DEFAULT, text);
  (*env)->ReleaseStringUTFChars(env, name, text);
  return (jlong)address;
}

JNIEXPORT jlong METHOD(call)(UNUSED JNIEnv *env, UNUSED jobject self, jlong address, jlong a, jlong b, jlong c, jlong d,
                             jlong e, jlong f, jlong g) {
  long result = ((function *)address)(a, b, c, d, e, f, g);
  last_errno = errno;
  return result;
}

JNIEXPORT jint METHOD(errno)(UNUSED JNIEnv *env, UNUSED jobject self) { return last_errno; }

JNIEXPORT jobject METHOD(view)(JNIEnv *env, UNUSED jobject self, jlong address, jint length) {
  return (*env)->NewDirectByteBuffer(env, (void *)address, length);
}

JNIEXPORT jint METHOD(intAt)(UNUSED JNIEnv *env, UNUSED jobject self, jlong address) { return *(jint *)address; }

JNIEXPORT jlong METHOD(longAt)(UNUSED JNIEnv *env, UNUSED jobject self, jlong address) { return *(jlong *)address; }

JNIEXPORT void METHOD(put)(JNIEnv *env, UNUSED jobject self, jlong address, jbyteArray bytes) {
  (*env)->GetByteArrayRegion(env, bytes, 0, (*env)->GetArrayLength(env, bytes), (jbyte *)address);
}

/* C cannot make a function at run time, so there is a fixed number of them, each with a place for its Callback. */
#define EIGHT(each, high) each(high, 0) each(high, 1) each(high, 2) each(high, 3) each(high, 4) each(high, 5) each(high, 6) each(high, 7)
#define ALL(each) EIGHT(each, 0) EIGHT(each, 1) EIGHT(each, 2) EIGHT(each, 3)
enum { PLACES = 32, ARGUMENTS = 8 };

static JavaVM *vm;
static struct {
  jobject body;
  jmethodID call;
} places[PLACES];
static int places_taken;

static int enter(int place, const jlong *arguments) {
  JNIEnv *env;
  if ((*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL) != JNI_OK) return -1;
  int result = -1;
  jlongArray array = (*env)->NewLongArray(env, ARGUMENTS);
  if (array) {
    (*env)->SetLongArrayRegion(env, array, 0, ARGUMENTS, arguments);
    result = (*env)->CallIntMethod(env, places[place].body, places[place].call, array);
    (*env)->DeleteLocalRef(env, array);
  }
  if (!(*env)->ExceptionCheck(env)) return result;
  (*env)->ExceptionDescribe(env);
  return -1;
}

#define DEFINE(high, low) \
  static int entry##high##low(jlong a, jlong b, jlong c, jlong d, jlong e, jlong f, jlong g, jlong h) { \
    return enter(8 * high + low, (jlong[]){a, b, c, d, e, f, g, h}); \
  }
ALL(DEFINE)
#define NAME(high, low) entry##high##low,
static void *const entries[PLACES] = {ALL(NAME)};

JNIEXPORT jlong METHOD(callback)(JNIEnv *env, UNUSED jobject self, jobject body) {
  if (places_taken == PLACES) return 0;
  (*env)->GetJavaVM(env, &vm);
  places[places_taken].body = (*env)->NewGlobalRef(env, body);
  places[places_taken].call = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, body), "call", "([J)I");
  return (jlong)entries[places_taken++];
}

/* The handler of dev.muster.posix.signal.SignalReceiver, which reads the other end of the pipe. */
JNIEXPORT int muster_signal_pipe = -1;

JNIEXPORT void muster_write_signal(int number) {
  int saved = errno;
  UNUSED ssize_t written = write(muster_signal_pipe, &number, sizeof number);
  errno = saved;
}

/* The handler of dev.muster.posix.signal.NativeFaults. The JVM uses these signals too, and says which are its own. */
JNIEXPORT volatile int muster_fault_reported;
static const char *last_words;
static int (*jvm_handler)(int, siginfo_t *, void *, int);

static void on_fault(int number, siginfo_t *info, void *context) {
  if (number != SIGABRT && jvm_handler(number, info, context, 0)) return;
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  muster_write_signal(number);
  sleep(2);
  if (muster_fault_reported) sleep(20);
  UNUSED ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
  _exit(125);
}

JNIEXPORT void muster_catch_fault(int number, const char *words) {
  struct sigaction action;
  last_words = words;
  jvm_handler = dlsym(RTLD_DEFAULT, "JVM_handle_linux_signal");
  if (!jvm_handler || sigaction(number, NULL, &action) < 0) return;
  action.sa_sigaction = on_fault;
  action.sa_flags |= SA_SIGINFO;
  sigaction(number, &action, NULL);
}

/* What dev.muster.posix.child.ChildLimits asks for. The lists end with -1. */
struct child {
  const char *program;
  char *const *arguments, *const *variables;
  const char *folder;
  const long *descriptors;
  long umask;         /* or -1 to keep it */
  const long *limits; /* pairs of a resource and its soft limit, where -1 is none */
  long copy;          /* if above the descriptors, a second number for the last of them */
  long takes_terminal; /* whether its standard input becomes its controlling terminal */
};

/* Linux has had close_range since 5.9. Before that, closing each place of the table is quicker than listing /proc/self/fd. */
static int close_from(int first) {
  if (syscall(SYS_close_range, first, ~0U, 0) == 0) return 0;
  close(first); /* so that the next call finds room */
  char status[1024] = "";
  int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (file < 0 || read(file, status, sizeof status - 1) < 0) return -1;
  const char *digit = strstr(status, "\nFDSize:\t");
  if (!digit) return errno = ENOSYS, -1;
  int places = 0;
  for (digit += strlen("\nFDSize:\t"); *digit >= '0' && *digit <= '9'; digit++) places = 10 * places + *digit - '0';
  for (int descriptor = first; descriptor < places; descriptor++) syscall(SYS_close, descriptor);
  return 0;
}

/* Returns only if a step fails. It runs in the parent's memory, so it makes nothing but system calls. The raw ones also
   reach the two signals that the C library keeps for itself. */
static void become(const struct child *child) {
  static const uint64_t zeros[4]; /* both the default action and an empty mask */
  for (int number = 1; number < NSIG; number++) syscall(SYS_rt_sigaction, number, zeros, NULL, sizeof *zeros);
  if (setsid() < 0) return;
  int count = 0;
  for (; child->descriptors[count] >= 0; count++) {
    if (dup2(child->descriptors[count], count) < 0 || fcntl(count, F_SETFD, 0) < 0) return;
  }
  if (child->takes_terminal && syscall(SYS_ioctl, STDIN_FILENO, TIOCSCTTY, 0) < 0) return;
  if (close_from(count) < 0) return;
  if (child->copy >= count && dup2(count - 1, child->copy) < 0) return;
  if (chdir(child->folder) < 0) return;
  if (child->umask >= 0) umask(child->umask);
  for (const long *pair = child->limits; *pair >= 0; pair += 2) {
    struct rlimit limit;
    if (getrlimit(pair[0], &limit) < 0) return;
    limit.rlim_cur = (rlim_t)pair[1] < limit.rlim_max ? (rlim_t)pair[1] : limit.rlim_max;
    if (setrlimit(pair[0], &limit) < 0) return;
  }
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, zeros, NULL, sizeof *zeros);
  execve(child->program, child->arguments, child->variables);
}

/* Like posix_spawn, which cannot give the child a umask or limits of its own. Returns the id, or the negated errno. */
JNIEXPORT int muster_spawn(const struct child *child) {
  uint64_t all = -1, before;
  volatile int error = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  pid_t pid = vfork();
  if (pid == 0) {
    become(child);
    error = errno;
    _exit(127);
  }
  if (pid < 0) error = errno;
  if (pid > 0 && error) waitpid(pid, NULL, 0);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof all);
  return error ? -error : pid;
}
