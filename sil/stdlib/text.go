package stdlib

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// Strings and characters are Go's, and are not counted.

// An index is an offset in bytes, shifted as in Swift, whose inlined code compares the bits.
const indexShift = 16

func newText(s string) value { return value{P: s} }

func isText(t *vm.Type) bool {
	return t.Library == "String" || t.Library == "Substring" || t.Library == "Character"
}

// text returns the content of a String, a Character or a Substring.
func text(v value) string {
	switch p := v.P.(type) {
	case nil:
		return ""
	case string:
		return p
	case *strings.Builder:
		return p.String()[:v.N]
	}
	return text(v.Field(0))[v.Field(1).N>>indexShift : v.Field(2).N>>indexShift]
}

// staticText returns the content of a StaticString, or of a String.
func staticText(v value, t *vm.Type) string {
	if t.Library == "StaticString" {
		v = v.Field(0)
	}
	return text(v)
}

// appendText appends to the string at an address. Strings that start alike share one
// buffer, which the longest of them may extend.
func appendText(address *value, s string) {
	buffer, ok := address.P.(*strings.Builder)
	if !ok || int64(buffer.Len()) != address.N {
		buffer = new(strings.Builder)
		buffer.WriteString(text(*address))
	}
	buffer.WriteString(s)
	*address = value{N: int64(buffer.Len()), P: buffer}
}

// replaceText puts s between two indices of the String or the Substring at an address.
func replaceText(address *value, t *vm.Type, from, to int64, s string) value {
	if t.Library == "Substring" {
		slice := vm.Cells(address, 3)
		slice[2].N += int64(len(s))<<indexShift - (to - from)
		address = &slice[0]
	}
	old := text(*address)
	if from != endOfText(*address) {
		*address = newText(old[:from>>indexShift])
	}
	appendText(address, s+old[to>>indexShift:])
	return value{}
}

func joinTexts(parts []value) (joined value) {
	if len(parts) == 1 {
		return newText(text(parts[0]))
	}
	for _, part := range parts {
		appendText(&joined, text(part))
	}
	return joined
}

const zeroWidthJoiner = '\u200d'

func isFlagHalf(r rune) bool { return 0x1f1e6 <= r && r <= 0x1f1ff }

// extends reports whether r is a mark, a joiner, a skin tone, a tag or the end of a Hangul syllable.
func extends(r rune) bool {
	return r >= 0x300 && (unicode.IsMark(r) || r == zeroWidthJoiner || 0x1f3fb <= r && r <= 0x1f3ff ||
		0xe0020 <= r && r <= 0xe007f || 0x1160 <= r && r <= 0x11ff)
}

// startsCharacter reports whether a Character starts at an offset inside s.
func startsCharacter(s string, i int) bool {
	r, _ := utf8.DecodeRuneInString(s[i:])
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	if isFlagHalf(r) { // they pair up, and each takes four bytes
		return (i-len(strings.TrimRightFunc(s[:i], isFlagHalf)))%8 == 0
	}
	return utf8.RuneStart(s[i]) && !extends(r) && (before != zeroWidthJoiner || !unicode.IsSymbol(r)) && (before != '\r' || r != '\n')
}

func stepCharacter(v value, index, by int64) int64 {
	s, i := text(v), index>>indexShift+by
	for 0 < i && i < int64(len(s)) && !startsCharacter(s, int(i)) {
		i += by
	}
	return i << indexShift
}

func endOfText(v value) int64 { return int64(len(text(v))) << indexShift }

func mapText(f func(string) string) vm.Native {
	return func(c *call) value { return newText(f(text(c.Args[0]))) }
}

var (
	uppercased = mapText(func(s string) string { return strings.ToUpper(strings.ReplaceAll(s, "ß", "SS")) })
	lowercased = mapText(strings.ToLower)
)

func interpolate(c *call) value {
	appendText(c.Args[1].Address(), describe(c.Machine, c.Args[0], c.Types[0], false))
	return value{}
}

func codeUnits[T byte | uint16 | rune](c *call, units []T) value {
	out := newList(c)
	for _, unit := range units {
		out.add(numberOf(shapeOf(c.Machine, c.Result).element).wrap(int64(unit)))
	}
	return out.result()
}

var texts = family{
	"init()": nothing, "init(literalCapacity:interpolationCount:)": nothing, "init(stringInterpolation:)": first, "init(stringLiteral:)": collect,
	"init(_builtinStringLiteral:utf8CodeUnitCount:isASCII:)":                  first,
	"init(_builtinExtendedGraphemeClusterLiteral:utf8CodeUnitCount:isASCII:)": first,
	"appendLiteral(_:)": interpolate, "appendInterpolation(_:)": interpolate,
	"init(describing:)": description, "init(reflecting:)": debugDescription,
	"uppercased()": uppercased, "lowercased()": lowercased,
	"init(_:)": func(c *call) value {
		switch t := c.Types[0]; {
		case c.Result.Library != "String":
			return collect(c)
		case !isText(t) && shapeOf(c.Machine, t).element == c.LibraryType("Character"):
			return collect(c)
		}
		return description(c)
	},
	"init(repeating:count:)": func(c *call) value { return newText(strings.Repeat(text(c.Args[0]), count(c, c.Args[1]))) },
	"init(_:radix:uppercase:)": func(c *call) value {
		digits := numberOf(c.Types[0]).big(c.Args[0]).Text(radix(c, c.Args[1]))
		if c.Args[2].N != 0 {
			digits = strings.ToUpper(digits)
		}
		return newText(digits)
	},
	"+": func(c *call) value {
		if !isText(c.Types[0]) || !isText(c.Types[1]) || c.Result.Library != "String" {
			return mutations["+"](c)
		}
		sum := c.Args[0]
		appendText(&sum, text(c.Args[1]))
		return sum
	},
	"+=": func(c *call) value {
		if c.Types[0].Library != "String" {
			return mutations["+="](c)
		}
		appendText(c.Args[0].Address(), text(c.Args[1]))
		return value{}
	},
	"hasPrefix(_:)":  func(c *call) value { return vm.Bool(matchText(c, c.Args[1], 0, 1) >= 0) },
	"hasSuffix(_:)":  func(c *call) value { return vm.Bool(matchText(c, c.Args[1], endOfText(c.Args[1]), -1) >= 0) },
	"utf8":           func(c *call) value { return codeUnits(c, []byte(text(c.Args[0]))) },
	"utf16":          func(c *call) value { return codeUnits(c, utf16.Encode([]rune(text(c.Args[0])))) },
	"unicodeScalars": func(c *call) value { return codeUnits(c, []rune(text(c.Args[0]))) },
}

func firstScalar(c *call) rune {
	if c.Types[0].Library != "Character" {
		return rune(c.Args[0].N)
	}
	r, _ := utf8.DecodeRuneInString(text(c.Args[0]))
	return r
}

func isIn(tables ...*unicode.RangeTable) vm.Native {
	return func(c *call) value { return vm.Bool(unicode.In(firstScalar(c), tables...)) }
}

func isASCII(c *call) bool {
	return firstScalar(c) < utf8.RuneSelf && (c.Types[0].Library != "Character" || len(text(c.Args[0])) == 1)
}

// characters serves Character and Unicode.Scalar.
var characters = family{
	"init(_builtinExtendedGraphemeClusterLiteral:utf8CodeUnitCount:isASCII:)": first,
	"uppercased()": uppercased, "lowercased()": lowercased, "value": first, "unicodeScalars": texts["unicodeScalars"],
	"isLetter": isIn(unicode.Letter), "isNumber": isIn(unicode.Number), "isWhitespace": isIn(unicode.White_Space),
	"isUppercase": isIn(unicode.Upper), "isLowercase": isIn(unicode.Lower), "isPunctuation": isIn(unicode.Punct),
	"isSymbol": isIn(unicode.Symbol),
	"isNewline": func(c *call) value {
		return vm.Bool(strings.ContainsRune("\n\v\f\r\u0085\u2028\u2029", firstScalar(c)))
	},
	"isASCII":    func(c *call) value { return vm.Bool(isASCII(c)) },
	"asciiValue": func(c *call) value { return optional(vm.Int(int(firstScalar(c))), isASCII(c)) },
	"wholeNumberValue": func(c *call) value {
		r := firstScalar(c)
		if r > '9' && unicode.IsNumber(r) {
			return c.Unsupported()
		}
		return optional(vm.Int(int(r-'0')), '0' <= r && r <= '9')
	},
	"init(_:)": func(c *call) value {
		switch n := numberOf(c.Types[0]).int64(c.Args[0]); {
		case isText(c.Types[0]) && c.Result.Library == "Character":
			return newText(text(c.Args[0]))
		case isText(c.Types[0]):
			return c.Unsupported()
		case c.Result.Library == "Character":
			return newText(string(rune(n)))
		default:
			return optional(value{N: n}, int64(rune(n)) == n && utf8.ValidRune(rune(n)))
		}
	},
}

// accents joins a letter and an accent into the one scalar that Latin-1 has for them.
var accents = func() *strings.Replacer {
	var pairs []string
	for accent, letters := range map[rune]string{
		0x300: "AÀEÈIÌOÒUÙ", 0x301: "AÁEÉIÍOÓUÚYÝ", 0x302: "AÂEÊIÎOÔUÛ", 0x303: "AÃNÑOÕ", 0x308: "AÄEËIÏOÖUÜ", 0x30a: "AÅ", 0x327: "CÇ",
	} {
		for pair := range slices.Chunk([]rune(letters+strings.ToLower(letters)), 2) {
			pairs = append(pairs, string(pair[0])+string(accent), string(pair[1]))
		}
	}
	return strings.NewReplacer(pairs...)
}()

// isAccent reports whether r is a combining accent, or a vowel or an ending of a Hangul syllable.
func isAccent(r rune) bool {
	return r >= 0x300 && (0x1160 <= r && r <= 0x11ff || unicode.Is(unicode.Inherited, r) && unicode.Is(unicode.Mn, r) && !unicode.Is(unicode.Variation_Selector, r))
}

// isRespelled reports whether r is an accent, or a second code for a letter, as the Ångström sign is.
func isRespelled(r rune) bool {
	return r >= 0x300 && (isAccent(r) || strings.ContainsRune("\u0374\u037e\u0387\u1f71\u1f73\u1f75\u1f77\u1f79\u1f7b\u1f7d\u2126\u212a\u212b", r) || 0xf900 <= r && r <= 0xfaff)
}

// normalised returns the form of a string that Swift compares and hashes. It refuses
// one that would take Unicode's full tables.
func normalised(m *vm.Machine, v value) string {
	s := text(v)
	if !strings.ContainsFunc(s, isRespelled) {
		return s
	}
	if s = accents.Replace(s); strings.ContainsFunc(s, isRespelled) {
		m.Refuse("comparing %+q needs Unicode normalisation beyond Latin-1, which is not supported", text(v))
	}
	return s
}

func equalTexts(m *vm.Machine, a, b value) bool {
	onlyFirstHasAccent := func(a, b string) bool {
		return utf8.RuneCountInString(b) == len(b) && strings.ContainsFunc(a, isAccent)
	}
	x, y := text(a), text(b)
	return x == y || !onlyFirstHasAccent(x, y) && !onlyFirstHasAccent(y, x) && compareTexts(m, a, b) == 0
}

// matchText compares the characters of the first argument with those of v, forwards or
// backwards from an index. It returns the index where the match ends, or -1.
func matchText(c *call, v value, i, by int64) int64 {
	part := c.Args[0]
	j, stop, limit := int64(0), endOfText(part), endOfText(v)
	if by < 0 {
		j, stop, limit = stop, 0, 0
	}
	take := func(v value, index *int64) value {
		from := *index
		*index = stepCharacter(v, from, by)
		return newText(text(v)[min(from, *index)>>indexShift : max(from, *index)>>indexShift])
	}
	for j != stop {
		if i == limit || !equalTexts(c.Machine, take(v, &i), take(part, &j)) {
			return -1
		}
	}
	return i
}

// findText returns the indices of the first argument's first occurrence in v from an index on. to is -1 if there is none.
func findText(c *call, v value, from int64) (_, to int64) {
	for to = matchText(c, v, from, 1); to < 0 && from < endOfText(v); to = matchText(c, v, from, 1) {
		from = stepCharacter(v, from, 1)
	}
	return from, to
}

func compareTexts(m *vm.Machine, a, b value) int {
	if text(a) == text(b) {
		return 0
	}
	return strings.Compare(normalised(m, a), normalised(m, b))
}
