// wcsftime as programs for Linux expect it. musl's lacks some directives, and gives nothing at all for a format with one of them.
#include <ctype.h>
#include <stdio.h>
#include <wchar.h>

#include "linux.h"

enum { LONGEST = 128, MOST_WIDTH = 100 };

struct directive {
  char letter, padding;
  bool in_capitals;
  int width;
};

// parse reads what follows a percent sign, and returns where that ends.
static const wchar_t *parse(const wchar_t *format, struct directive *out) {
  *out = (struct directive){0};
  for (; *format && wcschr(L"-_0^", *format); format++) {
    if (*format == '^') out->in_capitals = true;
    else out->padding = *format;
  }
  for (; *format >= '0' && *format <= '9' && out->width < MOST_WIDTH / 10; format++) out->width = out->width * 10 + *format - '0';
  if (*format == 'E' || *format == 'O') format++;
  if (*format <= CHAR_MAX) out->letter = *format;
  return *format ? format + 1 : format;
}

// expand returns false for a directive that means nothing.
static bool expand(struct directive d, const struct tm *time, char out[LONGEST]) {
  if (!d.letter || !strchr("aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%", d.letter)) return false;
  bool blank_padded = strchr("ekl", d.letter), is_number = strchr("CdegGHIjklmMsSuUVwWyY", d.letter);
  char text[LONGEST] = "", plain = d.letter == 'k' ? 'H' : d.letter == 'l' ? 'I' : d.letter == 'P' ? 'p' : d.letter;
  strftime(text, sizeof text, (char[]){'%', plain, 0}, time);
  for (char *c = text; *c; c++) *c = d.in_capitals ? toupper(*c) : d.letter == 'P' ? tolower(*c) : *c;
  if (!is_number) {
    snprintf(out, LONGEST, "%*s", d.width, text);
    return true;
  }
  int usual_width = strchr("CGY", d.letter) || d.padding == '-' ? 0 : strlen(text);
  bool with_zeros = d.padding ? d.padding == '0' : !blank_padded;
  snprintf(out, LONGEST, with_zeros ? "%0*lld" : "%*lld", d.width > usual_width ? d.width : usual_width, atoll(text));
  return true;
}

size_t wcsftime(wchar_t *out, size_t room, const wchar_t *format, const struct tm *time) {
  size_t used = 0;
  while (*format && used < room) {
    struct directive directive;
    char text[LONGEST];
    const wchar_t *end = *format == '%' ? parse(format + 1, &directive) : format + 1;
    if (*format == '%' && expand(directive, time, text)) {
      for (const char *c = text; *c && used < room; c++) out[used++] = (unsigned char)*c;
    } else {
      while (format < end && used < room) out[used++] = *format++;
    }
    format = end;
  }
  if (used >= room) return 0;
  out[used] = 0;
  return used;
}
