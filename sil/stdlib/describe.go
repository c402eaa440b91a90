package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/swiftrt/swiftrt/sil/vm"
)

var output = family{
	"print(_:separator:terminator:)":      printer(false),
	"debugPrint(_:separator:terminator:)": printer(true),
	"print(_:separator:terminator:to:)":   printer(false), "debugPrint(_:separator:terminator:to:)": printer(true),
	"_typeName(_:qualified:)": func(c *call) value { return newText(c.Args[0].P.(*vm.Type).Name(c.Args[1].N != 0)) },
	"setvbuf":                 nothing, "fflush": nothing,
}

// printer writes each item as soon as it has its description, which may print too.
func printer(debug bool) vm.Native {
	return func(c *call) value {
		write := c.Print
		if len(c.Args) > 3 { // "to:" a stream, which must be a string
			if c.Types[3].Library != "String" {
				c.Unsupported()
			}
			write = func(s string) { appendText(c.Args[3].Address(), s) }
		}
		for i, item := range elements(c.Args[0]) {
			if i > 0 {
				write(text(c.Args[1]))
			}
			write(describe(c.Machine, item, c.Types[0].Arguments[0], debug))
		}
		write(text(c.Args[2]))
		return value{}
	}
}

func description(c *call) value {
	if numberOf(c.Types[0]).isNaN(c.Args[0]) {
		return newText("nan") // though print shows its sign
	}
	return newText(describe(c.Machine, c.Args[0], c.Types[0], false))
}

func debugDescription(c *call) value {
	return newText(describe(c.Machine, c.Args[0], c.Types[0], true))
}

// describe is String(describing:), or String(reflecting:) if debug is set.
func describe(m *vm.Machine, v value, t *vm.Type, debug bool) string {
	var d value
	describeTo(m, &d, v, t, debug)
	return text(d)
}

func describeTo(m *vm.Machine, out *value, v value, t *vm.Type, debug bool) {
	m.Descend()
	defer m.Ascend()
	v, t = m.Open(v, t)
	if s, ok := describeWhole(m, v, t, debug); ok {
		appendText(out, s)
		return
	}
	// part writes a value inside this one, after some punctuation.
	part := func(before string, v value, t *vm.Type) {
		if t == nil {
			m.Refuse("cannot describe a type declared in a function, as the SIL does not give its members")
		}
		appendText(out, before)
		describeTo(m, out, v, t, true)
	}
	label := func(i int, name string) string {
		if name != "" {
			name += ": "
		}
		return strings.Repeat(", ", min(i, 1)) + name
	}
	switch {
	case t.IsOptional():
		part("Optional(", v.Unwrap(), t.Arguments[0])
		appendText(out, ")")
	case debug && (t.Library == "ArraySlice" || t.Library == "Set" || strings.HasPrefix(t.Library, "Dictionary.")):
		appendText(out, t.Library+"("+describe(m, v, t, false)+")")
	case t.Library == "Array" || t.Library == "ArraySlice" || t.Library == "Set" || strings.HasPrefix(t.Library, "Dictionary"):
		s := shapeOf(m, t)
		start, end := s.bounds(v)
		appendText(out, "[")
		for i := start; i < end; i++ {
			x := s.at(v, i)
			if comma := label(int(i-start), ""); t.Library == "Dictionary" {
				part(comma, x.Field(0), t.Arguments[0])
				part(": ", x.Field(1), t.Arguments[1])
			} else {
				part(comma, x, s.element)
			}
			m.Release(x)
		}
		if start == end && t.Library == "Dictionary" {
			appendText(out, ":")
		}
		appendText(out, "]")
	case t.Kind == vm.TupleKind:
		appendText(out, "(")
		for i, element := range t.Arguments {
			part(label(i, t.Labels[i]), v.Field(i), element)
		}
		appendText(out, ")")
	case t.Kind == vm.EnumKind:
		if debug {
			appendText(out, t.Name(true)+".")
		}
		appendText(out, t.Members()[v.N].Name)
		if payload := t.MemberType(int(v.N)); payload != nil && payload.Kind == vm.TupleKind {
			part("", v.Payload(t), payload)
		} else if v.P != nil {
			part("(", v.Payload(t), payload)
			appendText(out, ")")
		}
	case t.Kind == vm.StructKind && t.Library == "":
		appendText(out, t.Name(debug)+"(")
		for i, field := range t.Members() {
			if field.Name == "" {
				m.Refuse("cannot describe %v, as the SIL does not name its fields", t)
			}
			strong := m.Strong(v.Field(i))
			part(label(i, field.Name), strong, t.MemberType(i))
			m.Release(strong)
		}
		appendText(out, ")")
	default:
		m.Refuse("unknown function: the description of %v", t)
	}
}

// describeWhole describes what has no parts, or describes itself.
func describeWhole(m *vm.Machine, v value, t *vm.Type, debug bool) (string, bool) {
	switch n := numberOf(t); {
	case t.Library == "Unicode.Scalar" && debug && v.N > 0xffff:
		return fmt.Sprintf(`"\u{%08X}"`, v.N), true
	case t.Library == "Unicode.Scalar" && debug && v.N > 0x7f:
		return fmt.Sprintf(`"\u{%04X}"`, v.N), true
	case t.Library == "Unicode.Scalar":
		return describeWhole(m, newText(string(rune(v.N))), m.LibraryType("String"), debug)
	case isText(t) || t.Library == "StaticString":
		if debug {
			return quote(staticText(v, t)), true
		}
		return staticText(v, t), true
	case n.integer && n.signed:
		return strconv.FormatInt(v.N, 10), true
	case n.integer:
		return strconv.FormatUint(uint64(n.int64(v)), 10), true
	case n.width != 0:
		return describeFloat(v.Float(), int(n.width)), true
	case t.Library == "Bool":
		return strconv.FormatBool(v.N != 0), true
	case t.IsOptional():
		return "nil", v.IsNone()
	case t.Library == "ObjectIdentifier":
		return fmt.Sprintf("ObjectIdentifier(%018p)", v.P), true
	case t.Library == "Range" || t.Library == "ClosedRange":
		operator := map[string]string{"Range": "..<", "ClosedRange": "..."}[t.Library]
		s := describe(m, v.Field(0), t.Arguments[0], debug) + operator + describe(m, v.Field(1), t.Arguments[0], debug)
		if debug {
			s = t.Library + "(" + s + ")"
		}
		return s, true
	case t.Kind == vm.FunctionKind:
		return "(Function)", true
	case t.Kind == vm.MetatypeKind:
		return t.Arguments[0].Name(debug), true
	}
	plain, hasPlain := witness(m, t, "CustomStringConvertible", "description!getter")
	if getter, ok := witness(m, t, "CustomDebugStringConvertible", "debugDescription!getter"); ok && (debug || !hasPlain) {
		return text(m.Invoke(getter, v)), true
	}
	if hasPlain {
		return text(m.Invoke(plain, v)), true
	}
	if t.Kind == vm.ClassKind {
		return t.Name(true), true
	}
	return "", false
}

func describeFloat(x float64, width int) string {
	exact := float64(1 << 53) // every integer up to this is a float
	if width == 32 {
		exact = 1 << 24
	}
	switch size := math.Abs(x); {
	case math.IsNaN(x) && math.Signbit(x):
		return "-nan"
	case math.IsNaN(x) || math.IsInf(x, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+"))
	case size > exact || size < 1e-4 && x != 0:
		return strconv.FormatFloat(x, 'e', -1, width)
	case x == math.Trunc(x):
		return strconv.FormatFloat(x, 'f', 1, width)
	}
	return strconv.FormatFloat(x, 'f', -1, width)
}

func quote(s string) string {
	quoted := []byte{'"'}
	for _, r := range s {
		switch i := strings.IndexRune("\x00\t\n\r\"'\\", r); {
		case i >= 0:
			quoted = append(quoted, '\\', `0tnr"'\`[i])
		case r < ' ' || r == 0x7f:
			quoted = fmt.Appendf(quoted, `\u{%02X}`, r)
		default:
			quoted = append(quoted, string(r)...)
		}
	}
	return string(quoted) + `"`
}
