/* NativeAnalyzer's native methods, over zici.h. Nothing outlives a call but the analyzer. */
#include <jni.h>
#include <stdlib.h>
#include <string.h>

#include "zici.h"
#include "zici_lucene_NativeAnalyzer.h"

enum { INTS_PER_TOKEN = sizeof(zici_token) / sizeof(jint) };

static jfieldID tokens_ints, tokens_terms;
static jmethodID tokens_reserve;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env;
    jclass tokens;
    int found = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_OK &&
                (tokens = (*env)->FindClass(env, "zici/lucene/Tokens")) &&
                (tokens_ints = (*env)->GetFieldID(env, tokens, "ints", "[I")) &&
                (tokens_terms = (*env)->GetFieldID(env, tokens, "terms", "[C")) &&
                (tokens_reserve = (*env)->GetMethodID(env, tokens, "reserve", "(II)V"));
    return found ? JNI_VERSION_1_8 : JNI_ERR;
}

/* One more byte than asked for, since malloc(0) may give NULL. Throws if it returns NULL. */
static void *allocate(JNIEnv *env, size_t bytes) {
    void *memory = malloc(bytes + 1);
    jclass error = memory ? NULL : (*env)->FindClass(env, "java/lang/OutOfMemoryError");
    if (error) (*env)->ThrowNew(env, error, "no native memory for zici");
    return memory;
}

/* Arguments and messages cross as bytes, since JNI's strings are not quite UTF-8. */
JNIEXPORT jlong JNICALL Java_zici_lucene_NativeAnalyzer_open(JNIEnv *env, jclass type,
                                                             jbyteArray joined, jint count) {
    (void)type;
    jsize length = (*env)->GetArrayLength(env, joined);
    const char **arguments = allocate(env, count * sizeof(char *) + length);
    if (!arguments) return 0;
    char *next = (char *)(arguments + count);
    (*env)->GetByteArrayRegion(env, joined, 0, length, (jbyte *)next);
    for (jint i = 0; i < count; i++, next += strlen(next) + 1) arguments[i] = next;
    zici_analyzer *analyzer = zici_analyzer_new(arguments, count);
    free(arguments);
    return (jlong)(intptr_t)analyzer;
}

JNIEXPORT void JNICALL Java_zici_lucene_NativeAnalyzer_free(JNIEnv *env, jclass type,
                                                            jlong analyzer) {
    (void)env, (void)type;
    zici_analyzer_free((zici_analyzer *)(intptr_t)analyzer);
}

JNIEXPORT jbyteArray JNICALL Java_zici_lucene_NativeAnalyzer_lastError(JNIEnv *env, jclass type) {
    (void)type;
    const char *message = zici_last_error();
    jsize length = (jsize)strlen(message);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    if (bytes) (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)message);
    return bytes;
}

JNIEXPORT jboolean JNICALL Java_zici_lucene_NativeAnalyzer_analyze(JNIEnv *env, jclass type,
                                                                   jlong analyzer, jint mode,
                                                                   jcharArray text, jint length,
                                                                   jobject out) {
    (void)type;
    /* Copied, since pinning the array would hold off the garbage collector. */
    jchar *units = allocate(env, length * sizeof(jchar));
    if (!units) return JNI_FALSE;
    (*env)->GetCharArrayRegion(env, text, 0, length, units);
    zici_tokens *found = zici_analyze_utf16((zici_analyzer *)(intptr_t)analyzer, mode, units, length);
    free(units);
    if (!found) return JNI_FALSE;

    jint count = (jint)found->count, terms_length = (jint)found->terms_length;
    (*env)->CallVoidMethod(env, out, tokens_reserve, count, terms_length);
    if (!(*env)->ExceptionCheck(env)) {
        jintArray ints = (*env)->GetObjectField(env, out, tokens_ints);
        jcharArray terms = (*env)->GetObjectField(env, out, tokens_terms);
        (*env)->SetIntArrayRegion(env, ints, 0, count * INTS_PER_TOKEN, (const jint *)found->tokens);
        if (!(*env)->ExceptionCheck(env)) {
            (*env)->SetCharArrayRegion(env, terms, 0, terms_length, found->terms);
        }
    }
    zici_tokens_free(found);
    return JNI_TRUE;
}
