package sil

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A scanner reads one line. It reports an error by a panic with an *Error, which
// Parse recovers.
type scanner struct {
	text  string // what is left of the line
	line  int
	depth int // of the type that is being read
}

func (s *scanner) fail(format string, args ...any) {
	panic(&Error{Line: s.line, Message: fmt.Sprintf(format, args...)})
}

func (s *scanner) expected(what string) {
	if s.peek() == 0 {
		s.fail("expected %s, but the line ends", what)
	}
	s.fail("expected %s at %.30q", what, s.text)
}

// peek skips spaces and returns the next byte, or 0 at a comment or the line's end.
func (s *scanner) peek() byte {
	for s.text != "" && (s.text[0] == ' ' || s.text[0] == '\t') {
		s.text = s.text[1:]
	}
	if s.text == "" || strings.HasPrefix(s.text, "//") {
		return 0
	}
	return s.text[0]
}

// touches is accept for text that must follow with no space between.
func (s *scanner) touches(prefix string) (ok bool) {
	s.text, ok = strings.CutPrefix(s.text, prefix)
	return ok
}

func (s *scanner) accept(prefix string) bool { return s.peek() != 0 && s.touches(prefix) }

func (s *scanner) expect(prefix string) {
	if !s.accept(prefix) {
		s.expected(strconv.Quote(prefix))
	}
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// word reads a name or a number, and returns "" if there is none.
func (s *scanner) word() string {
	quoted := s.accept("`")
	n := 0
	for n < len(s.text) && isWordByte(s.text[n]) {
		n++
	}
	word := s.text[:n]
	s.text = s.text[n:]
	if quoted {
		s.expect("`")
	}
	return word
}

func (s *scanner) name() string {
	word := s.word()
	if word == "" {
		s.expected("a name")
	}
	return word
}

// keyword reads the next word if it is the given one.
func (s *scanner) keyword(word string) bool {
	ahead := *s
	if ahead.peek() != word[0] || ahead.word() != word {
		return false
	}
	*s = ahead
	return true
}

func (s *scanner) number() int {
	n, err := strconv.Atoi(s.word())
	if err != nil {
		s.expected("a number")
	}
	return n
}

// quoted reads a string literal.
func (s *scanner) quoted() string {
	s.expect(`"`)
	if end := strings.IndexAny(s.text, `"\`); end >= 0 && s.text[end] == '"' {
		value := s.text[:end]
		s.text = s.text[end+1:]
		return value
	}
	var value []byte
	for !s.touches(`"`) {
		switch {
		case s.text == "" || s.text == `\`:
			s.fail("the string does not end")
		case s.touches(`\u{`):
			code, err := strconv.ParseInt(s.word(), 16, 32)
			if err != nil || !s.touches("}") {
				s.expected("a Unicode escape")
			}
			value = utf8.AppendRune(value, rune(code))
		case s.touches(`\`):
			c := s.text[0]
			if i := strings.IndexByte("nrt0", c); i >= 0 {
				c = "\n\r\t\x00"[i]
			}
			value, s.text = append(value, c), s.text[1:]
		default:
			value, s.text = append(value, s.text[0]), s.text[1:]
		}
	}
	return string(value)
}

// until reads up to the first of the stop bytes that is outside all brackets, or
// to the line's end.
func (s *scanner) until(stop string) string {
	start := s.text
	for depth := 0; s.peek() != 0; {
		c := s.text[0]
		switch {
		case s.touches("->"):
			continue
		case depth == 0 && strings.IndexByte(stop, c) >= 0:
			return strings.TrimSpace(start[:len(start)-len(s.text)])
		case c == '"':
			s.quoted()
			continue
		case c == '(' || c == '[' || c == '<':
			depth++
		case c == ')' || c == ']' || c == '>':
			depth--
		}
		s.text = s.text[1:]
	}
	return strings.TrimSpace(start[:len(start)-len(s.text)])
}

// list reads items with commas between them, up to and including end.
func (s *scanner) list(end string, item func()) {
	for first := true; !s.accept(end); first = false {
		if !first {
			s.expect(",")
		}
		item()
	}
}

// location reads what follows the word "loc".
func (s *scanner) location() Location {
	s.accept("*")
	l := Location{File: s.quoted()}
	s.expect(":")
	l.Line = s.number()
	s.expect(":")
	l.Column = s.number()
	if l.Line == 0 {
		return Location{}
	}
	return l
}
