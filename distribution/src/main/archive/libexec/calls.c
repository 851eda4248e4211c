/* The native half of dev.muster.posix.StubCalls, which make-cache compiles. Without it Muster uses Java's FFM API,
   whose first call costs about as much as the start of an empty JVM. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <jni.h>
#include <unistd.h>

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
                             jlong e, jlong f) {
  long result = ((function *)address)(a, b, c, d, e, f);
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

/* The handler of dev.muster.posix.SignalReceiver, which reads the other end of the pipe. */
JNIEXPORT int muster_signal_pipe = -1;

JNIEXPORT void muster_write_signal(int number) {
  int saved = errno;
  UNUSED ssize_t written = write(muster_signal_pipe, &number, sizeof number);
  errno = saved;
}
