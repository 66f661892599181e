/* Writes Perfetto traces field by field, and checks what is read from them. */
#pragma once

#include "support.h"

static inline void put_varint(GString *out, guint64 value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(out, (char)(value | 0x80));
    g_string_append_c(out, (char)value);
}

static inline void put_bytes(GString *out, guint64 field, const void *bytes, gsize length)
{
    put_varint(out, field * 8 + 2);
    put_varint(out, length);
    g_string_append_len(out, bytes, (gssize)length);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the script */
static inline void put_fields(GString *out, const char **script)
{
    for (char *at; *(*script += strspn(*script, " ")) && **script != '}'; *script = at) {
        const guint64 field = g_ascii_strtoull(*script, &at, 10);
        const char mark = *at++;
        if (mark == '{') {
            g_autoptr(GString) inner = g_string_new(NULL);
            *script = at;
            put_fields(inner, script);
            put_bytes(out, field, inner->str, inner->len);
            at = (char *)*script + 1;
        } else if (mark == '\'') {
            put_bytes(out, field, at, strcspn(at, "'"));
            at += strcspn(at, "'") + 1;
        } else if (mark == '~') {
            const double real = g_ascii_strtod(at, &at);
            guint64 bits;
            memcpy(&bits, &real, sizeof bits);
            bits = GUINT64_TO_LE(bits);
            put_varint(out, field * 8 + 1);
            g_string_append_len(out, (const char *)&bits, sizeof bits);
        } else {
            put_varint(out, field * 8);
            put_varint(out, mark == '@' ? (guint64)*at++ : (guint64)g_ascii_strtoll(at, &at, 10));
        }
    }
}

/* After a field's number, "=5" is a number, "@B" a letter's code, "~0.5" a double, "'a'" text and
 * "{…}" a message. */
static inline GString *encode(const char *script)
{
    GString *out = g_string_new(NULL);
    put_fields(out, &script);
    g_assert_cmpstr(script, ==, "");
    return out;
}

static inline RlCapture *load_script(const char *script)
{
    g_autoptr(GString) bytes = encode(script);
    return load_string(bytes);
}

/* Sequence 1 writes to the thread "main" unless it says otherwise. */
#define START "1{10=1 13=1 42=1 59{11{11=7}} 60{1=7 4{1=10 2=11 5'main'}}}"
#define EVENT(ns, fields) "1{10=1 13=2 8=" #ns " 11{" fields "}}"
#define BEGIN(ns, name) EVENT(ns, "9=1 23'" name "'")
#define END(ns) EVENT(ns, "9=2")
#define MARKER(ns, tid, text) "2{1=" #ns " 2=" #tid " 3{2'" text "\n'}}"

static inline void assert_tracks(const RlCapture *capture, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint32 i = 0; i < capture->tracks->len; i++)
        g_string_append_printf(names, "%s%s", i ? " | " : "", rl_capture_track(capture, i)->name);
    g_assert_cmpstr(names->str, ==, expected);
}

/* `tracks` may be NULL. */
static inline void check(const char *script, const char *calls, const char *tracks,
                         const char *notices)
{
    g_autoptr(RlCapture) capture = load_script(script);
    g_assert_cmpstr(capture->facts->format, ==, "perfetto");
    assert_outline(capture, 1, calls);
    if (tracks)
        assert_tracks(capture, tracks);
    assert_notices(capture, notices);
}

static inline void check_series(const char *script, const char *expected, const char *notices)
{
    g_autoptr(RlCapture) capture = load_script(script);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < capture->facts->series->len; i++) {
        const RlSeries *series = capture->facts->series->pdata[i];
        const RlSample *samples = series->samples.data;
        g_string_append_printf(text, "%s%s:", i ? " | " : "", series->name);
        for (gsize k = 0; k < series->samples.length; k++)
            g_string_append_printf(text, " %g@%d", samples[k].value, (int)samples[k].ns);
    }
    g_assert_cmpstr(text->str, ==, expected);
    assert_notices(capture, notices);
}

static inline void check_args(const char *script, const char *expected)
{
    g_autoptr(RlCapture) capture = load_script(script);
    g_autofree char *args = rl_call_args(capture, (RlCallRecord){0, 0});
    g_assert_cmpstr(args, ==, expected);
}

static inline void check_refused(const char *script, const char *words)
{
    g_autoptr(GString) bytes = encode(script);
    assert_refused(bytes->str, bytes->len, words);
}
