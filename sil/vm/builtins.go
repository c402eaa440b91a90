package vm

import (
	"math"
	"math/big"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
)

// width returns the bits of a builtin type such as Int8 or FPIEEE64.
func width(name string) uint {
	if n, err := strconv.Atoi(strings.TrimLeft(name, "IntFPE")); err == nil && n > 0 {
		return uint(n)
	}
	return 64
}

// wrap returns the low bits of n as a register holds them: sign-extended, but for a Bool.
func wrap(n int64, width uint) int64 {
	if width == 1 {
		return n & 1
	}
	return n << (64 - width) >> (64 - width)
}

func unsigned(n int64, width uint) uint64 { return uint64(n) << (64 - width) >> (64 - width) }

// A builtin's name ends with its types, as in "sext_Int8_Int64".
var builtinName = regexp.MustCompile(`^(.*?)(?:_(Int\d+|IntLiteral|Word|FPIEEE\d+|RawPointer))?(?:_(Int\d+|Word|FPIEEE\d+))?$`)

// isSplit reports whether in gives a pair that can stay in two registers.
func (c *compiler) isSplit(in *sil.Instruction) bool {
	return in != nil && in.Name == "builtin" &&
		!slices.ContainsFunc(c.users[in.Results[0]], func(user *sil.Instruction) bool { return user.Name != "tuple_extract" })
}

// overflowCheck returns the cond_fail that traps on a builtin's overflow flag as soon as it has it, or nil.
func (c *compiler) overflowCheck(builtin *sil.Instruction) *sil.Instruction {
	for _, in := range c.fn.instructions[c.index+1:] {
		switch {
		case !c.isSplit(builtin):
			return nil
		case in.Name == "cond_fail" && c.operand(in, 0) == c.result(builtin)+1:
			return in
		case in.Name != "tuple_extract":
			return nil
		}
	}
	return nil
}

func (c *compiler) builtin(in *sil.Instruction) operation {
	parts := builtinName.FindStringSubmatch(in.Literal)
	name, from, to := parts[1], width(parts[2]), width(parts[3])
	switch name {
	case "once":
		return c.once(in)
	case "willThrow", "onFastPath", "assert_configuration", "prepareInitialization", "zeroInitializer":
		return nil
	case "int_trap":
		return func(*frame) { c.Trap("Fatal error") }
	case "errorInMain", "unexpectedError":
		return c.effect(in, func(err Value) { c.Library.Uncaught(c.Machine, err, name == "errorInMain") })
	case "ptrtoint", "inttoptr", "int_expect", "assumeNonNegative": // a pointer stays in P
		return c.unary(in, func(v Value) Value { return v })
	}
	x, y, result := c.operand(in, 0), c.operand(in, min(1, len(in.Operands)-1)), c.result(in)
	if name == "is_same_metatype" || name == "cmp_eq" && (parts[2] == "RawPointer" || parts[2] == "Word") {
		return func(f *frame) { f.registers[result] = Bool(f.registers[x] == f.registers[y]) }
	}
	if compute := checkedBuiltin(name, from, to); compute != nil && max(from, to) <= 64 {
		split := c.isSplit(in)
		if check := c.overflowCheck(in); check != nil { // then the flag is always false, and the check does nothing
			c.constants[result+1] = true
			return func(f *frame) {
				n, overflow := compute(f.registers[x], f.registers[y].N)
				if overflow {
					c.Trap("Swift runtime failure: %s", check.Literal)
				}
				f.registers[result] = Value{N: n}
			}
		}
		return func(f *frame) {
			n, overflow := compute(f.registers[x], f.registers[y].N)
			if split {
				f.registers[result].N, f.registers[result+1].N = n, Bool(overflow).N
			} else {
				f.registers[result] = Tuple(Value{N: n}, Bool(overflow))
			}
		}
	}
	if compute := integerBuiltin(name, from, to); compute != nil && max(from, to) <= 64 {
		if c.constants[x] && c.constants[y] && strings.HasPrefix(name, "cmp_") {
			return c.fixed(in, Value{N: compute(c.fn.template[x].N, c.fn.template[y].N)})
		}
		return func(f *frame) { f.registers[result].N = compute(f.registers[x].N, f.registers[y].N) }
	}
	compute := floatBuiltin(name, from, to)
	if compute == nil {
		c.fail("unknown builtin %s", in.Literal)
	}
	return func(f *frame) { f.registers[result] = compute(f.registers[x], f.registers[y].Float()) }
}

// checkedBuiltin returns an operation that also reports overflow, or nil.
func checkedBuiltin(name string, w, to uint) func(x Value, y int64) (int64, bool) {
	signedResult := func(n int64, overflow bool) (int64, bool) { return wrap(n, w), overflow || wrap(n, w) != n }
	unsignedResult := func(n, carry uint64) (int64, bool) {
		return wrap(int64(n), w), carry != 0 || unsigned(int64(n), w) != n
	}
	switch name {
	case "sadd_with_overflow":
		if w == 64 {
			return func(x Value, y int64) (int64, bool) { return x.N + y, (x.N+y > x.N) != (y > 0) }
		}
		return func(x Value, y int64) (int64, bool) { return signedResult(x.N+y, (x.N+y > x.N) != (y > 0)) }
	case "ssub_with_overflow":
		return func(x Value, y int64) (int64, bool) { return signedResult(x.N-y, (x.N-y < x.N) != (y > 0)) }
	case "smul_with_overflow":
		return func(x Value, y int64) (int64, bool) {
			high, _ := bits.Mul64(uint64(x.N), uint64(y))
			return signedResult(x.N*y, int64(high)-x.N>>63&y-y>>63&x.N != x.N*y>>63) // the signed high half is all sign
		}
	case "uadd_with_overflow":
		return func(x Value, y int64) (int64, bool) {
			return unsignedResult(bits.Add64(unsigned(x.N, w), unsigned(y, w), 0))
		}
	case "usub_with_overflow":
		return func(x Value, y int64) (int64, bool) {
			return unsignedResult(bits.Sub64(unsigned(x.N, w), unsigned(y, w), 0))
		}
	case "umul_with_overflow":
		return func(x Value, y int64) (int64, bool) {
			high, low := bits.Mul64(unsigned(x.N, w), unsigned(y, w))
			return unsignedResult(low, high)
		}
	case "s_to_s_checked_trunc", "s_to_u_checked_trunc", "u_to_s_checked_trunc", "u_to_u_checked_trunc":
		fromSigned, toSigned := name[0] == 's', name[5] == 's'
		return func(x Value, _ int64) (int64, bool) {
			n, negative := x.N, x.N < 0 && fromSigned
			if !fromSigned {
				n = int64(unsigned(n, w))
			}
			if large, ok := x.P.(*big.Int); ok {
				return wrap(n, to), toSigned || to < 64 || !large.IsUint64()
			}
			if toSigned {
				return wrap(n, to), wrap(n, to) != n || negative != (n < 0)
			}
			return wrap(n, to), negative || unsigned(n, to) != uint64(n)
		}
	}
	return nil
}

// integerBuiltin returns an operation on integers of w bits, or nil. Swift's own
// code has checked for a zero divisor.
func integerBuiltin(name string, w, to uint) func(x, y int64) int64 {
	u := func(n int64) uint64 { return unsigned(n, w) }
	test := func(holds func(x, y int64) bool) func(x, y int64) int64 {
		return func(x, y int64) int64 { return Bool(holds(x, y)).N }
	}
	return map[string]func(x, y int64) int64{
		"add":       func(x, y int64) int64 { return wrap(x+y, w) },
		"sub":       func(x, y int64) int64 { return wrap(x-y, w) },
		"mul":       func(x, y int64) int64 { return wrap(x*y, w) },
		"sdiv":      func(x, y int64) int64 { return wrap(x/y, w) },
		"srem":      func(x, y int64) int64 { return x % y },
		"udiv":      func(x, y int64) int64 { return wrap(int64(u(x)/u(y)), w) },
		"urem":      func(x, y int64) int64 { return wrap(int64(u(x)%u(y)), w) },
		"and":       func(x, y int64) int64 { return x & y },
		"or":        func(x, y int64) int64 { return x | y },
		"xor":       func(x, y int64) int64 { return x ^ y },
		"shl":       func(x, y int64) int64 { return wrap(x<<u(y), w) },
		"ashr":      func(x, y int64) int64 { return x >> u(y) },
		"lshr":      func(x, y int64) int64 { return wrap(int64(u(x)>>u(y)), w) },
		"cmp_eq":    func(x, y int64) int64 { return Bool(x == y).N },
		"cmp_slt":   func(x, y int64) int64 { return Bool(x < y).N },
		"cmp_ne":    test(func(x, y int64) bool { return x != y }),
		"cmp_sle":   test(func(x, y int64) bool { return x <= y }),
		"cmp_sgt":   test(func(x, y int64) bool { return x > y }),
		"cmp_sge":   test(func(x, y int64) bool { return x >= y }),
		"cmp_ult":   test(func(x, y int64) bool { return u(x) < u(y) }),
		"cmp_ule":   test(func(x, y int64) bool { return u(x) <= u(y) }),
		"cmp_ugt":   test(func(x, y int64) bool { return u(x) > u(y) }),
		"cmp_uge":   test(func(x, y int64) bool { return u(x) >= u(y) }),
		"int_ctpop": func(x, _ int64) int64 { return int64(bits.OnesCount64(u(x))) },
		"int_ctlz":  func(x, _ int64) int64 { return int64(w) - int64(bits.Len64(u(x))) },
		"int_cttz":  func(x, _ int64) int64 { return min(int64(w), int64(bits.TrailingZeros64(u(x)))) },
		"int_bswap": func(x, _ int64) int64 { return int64(bits.ReverseBytes64(u(x))) >> (64 - w) },
		"trunc":     func(x, _ int64) int64 { return wrap(x, to) },
		"zext":      func(x, _ int64) int64 { return wrap(int64(u(x)), to) },
		"sext":      func(x, _ int64) int64 { return x << (64 - w) >> (64 - w) },
	}[strings.TrimSuffix(strings.TrimSuffix(name, "OrBitCast"), "_exact")]
}

// RoundTo returns x as a float of a width holds it.
func RoundTo(x float64, width uint) Value {
	if width == 32 {
		x = float64(float32(x))
	}
	return Float(x)
}

// floatBuiltin returns an operation on floats of w bits, or a conversion, or nil.
func floatBuiltin(name string, w, to uint) func(x Value, y float64) Value {
	if compute := floatFunctions[name]; compute != nil {
		return func(x Value, _ float64) Value { return RoundTo(compute(x.Float()), w) }
	}
	if compute := floatOperators[name]; compute != nil {
		return func(x Value, y float64) Value { return RoundTo(compute(x.Float(), y), w) }
	}
	if relation, ok := strings.CutPrefix(name, "fcmp_"); ok && len(relation) == 3 && floatRelations[relation[1:]] != nil {
		holds, ifUnordered := floatRelations[relation[1:]], relation[0] == 'u'
		return func(x Value, y float64) Value {
			if math.IsNaN(x.Float()) || math.IsNaN(y) {
				return Bool(ifUnordered)
			}
			return Bool(holds(x.Float(), y))
		}
	}
	signed := func(x Value, _ float64) Value {
		if large, ok := x.P.(*big.Int); ok {
			approximate, _ := large.Float64()
			return RoundTo(approximate, to)
		}
		return RoundTo(float64(x.N), to)
	}
	resize := func(x Value, _ float64) Value { return RoundTo(x.Float(), to) }
	return map[string]func(x Value, y float64) Value{
		"sitofp": signed, "itofp_with_overflow": signed, "fptrunc": resize, "fpext": resize,
		"uitofp": func(x Value, _ float64) Value { return RoundTo(float64(unsigned(x.N, w)), to) },
		"fptosi": func(x Value, _ float64) Value { return Value{N: wrap(int64(x.Float()), to)} },
		"fptoui": func(x Value, _ float64) Value { return Value{N: wrap(int64(uint64(x.Float())), to)} },
		"bitcast": func(x Value, _ float64) Value {
			switch {
			case w != 32:
				return x
			case wrap(x.N, 32) == x.N: // an Int32, or zero either way
				return Float(float64(math.Float32frombits(uint32(x.N))))
			}
			return Value{N: int64(int32(math.Float32bits(float32(x.Float()))))}
		},
	}[name]
}

var floatFunctions = map[string]func(float64) float64{
	"fneg":     func(x float64) float64 { return math.Copysign(0, -1) - x }, // which keeps the sign of a NaN
	"int_fabs": math.Abs, "int_sqrt": math.Sqrt,
	"int_ceil": math.Ceil, "int_floor": math.Floor, "int_trunc": math.Trunc, "int_round": math.Round, "int_rint": math.RoundToEven,
}

var floatOperators = map[string]func(x, y float64) float64{
	"fadd": func(x, y float64) float64 { return x + y },
	"fsub": func(x, y float64) float64 { return x - y },
	"fmul": func(x, y float64) float64 { return x * y },
	"fdiv": func(x, y float64) float64 { return x / y },
	"frem": math.Mod, "int_copysign": math.Copysign,
}

var floatRelations = map[string]func(x, y float64) bool{
	"eq": func(x, y float64) bool { return x == y },
	"ne": func(x, y float64) bool { return x != y },
	"lt": func(x, y float64) bool { return x < y },
	"le": func(x, y float64) bool { return x <= y },
	"gt": func(x, y float64) bool { return x > y },
	"ge": func(x, y float64) bool { return x >= y },
	"rd": func(_, _ float64) bool { return true },  // ord
	"no": func(_, _ float64) bool { return false }, // uno
}
