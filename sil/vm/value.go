package vm

import "math"

// A Value is the content of a register or of a memory cell. It says enough about
// itself to be retained and released without its type:
//
//	integer, Bool, float     N, sign-extended; 0 or 1; the bits of a float64
//	struct, tuple            P is a record of the fields
//	enum                     N is the case, and P is nil or a record of the payload
//	Optional                 None, or the payload itself (see Some)
//	existential              P is a record of the payload and its type
//	reference, box, closure  P is an *Object
//	metatype                 P is a *Type
//	address                  P is a *Value
//
// A library struct that wraps one builtin, as Int does, is that builtin. Any other
// type in P is opaque, and is not counted.
type Value struct {
	N int64
	P any
}

// A record holds the fields of an aggregate. It never changes, so copies share it.
type record struct {
	fields []Value
	deinit *Function // of a noncopyable struct
}

// cells is a record that belongs to one memory cell, because the address of a field
// has been taken. It changes in place, so Load copies it.
type cells record

func newRecord(n int) *record {
	switch n { // one allocation for the usual sizes
	case 1:
		r := &struct {
			record
			room [1]Value
		}{}
		r.fields = r.room[:]
		return &r.record
	case 2:
		r := &struct {
			record
			room [2]Value
		}{}
		r.fields = r.room[:]
		return &r.record
	}
	return &record{fields: make([]Value, n)}
}

// Tuple returns a struct or a tuple. It consumes the fields.
func Tuple(fields ...Value) Value {
	r := newRecord(len(fields))
	copy(r.fields, fields)
	return Value{P: r}
}

func (v Value) record() *record {
	switch p := v.P.(type) {
	case *record:
		return p
	case *cells:
		return (*record)(p)
	}
	return nil
}

// Field returns a field of a struct or a tuple, or at 0 an enum's payload, borrowed.
func (v Value) Field(i int) Value {
	switch r := v.P.(type) {
	case *record:
		return r.fields[i]
	case *cells:
		return Load(&r.fields[i])
	}
	return Value{} // an aggregate of empty types, which nothing initialises
}

// Load returns a bit copy of the value at an address.
func Load(address *Value) Value {
	if c, ok := address.P.(*cells); ok {
		return Value{address.N, c.freeze()}
	}
	return *address
}

func (c *cells) freeze() *record {
	r := newRecord(len(c.fields))
	r.deinit = c.deinit
	for i := range c.fields {
		r.fields[i] = Load(&c.fields[i])
	}
	return r
}

// Store overwrites the value at an address. The addresses of its fields stay valid.
func Store(address *Value, v Value) {
	if c, ok := address.P.(*cells); ok {
		if r, ok := v.P.(*record); ok && len(r.fields) == len(c.fields) {
			address.N, c.deinit = v.N, r.deinit
			for i := range r.fields {
				Store(&c.fields[i], r.fields[i])
			}
			return
		}
	}
	*address = v
}

// Cells returns the n fields of the aggregate at an address, which may be
// uninitialised, to be changed in place.
func Cells(address *Value, n int) []Value {
	if c, ok := address.P.(*cells); ok {
		return c.fields
	}
	return cellsSlow(address, n)
}

func cellsSlow(address *Value, n int) []Value {
	c := (*cells)(newRecord(n))
	if r, ok := address.P.(*record); ok {
		copy(c.fields, r.fields)
		c.deinit = r.deinit
	}
	address.P = c
	return c.fields
}

// Address returns the cell that an address refers to.
func (v Value) Address() *Value { return v.P.(*Value) }

// Int returns an integer.
func Int(n int) Value { return Value{N: int64(n)} }

// Bool returns a Bool.
func Bool(b bool) Value {
	if b {
		return Value{N: 1}
	}
	return Value{}
}

// Float returns a Double or a Float.
func Float(x float64) Value { return Value{N: int64(math.Float64bits(x))} }

// Float returns the number in a Double or a Float.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.N)) }

type none struct{}

// None is nil, of any optional type.
var None = Value{P: none{}}

// IsNone reports whether an optional is nil.
func (v Value) IsNone() bool {
	_, ok := v.P.(none)
	return ok
}

// wrapped, in N, marks a record that holds the payload of an optional.
const wrapped = math.MinInt64

func (v Value) isWrapped() bool { return v.N == wrapped && v.record() != nil }

// Some returns an optional that holds v. That is v itself, unless v is an optional
// whose nil would be taken for the outer one's.
func Some(v Value) Value {
	if v.IsNone() || v.isWrapped() {
		return Value{wrapped, Tuple(v).P}
	}
	return v
}

// Unwrap undoes Some.
func (v Value) Unwrap() Value {
	if v.isWrapped() {
		return v.Field(0)
	}
	return v
}
