package stdlib

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// The compiler turns the arithmetic of a known type into builtins. These functions
// serve generic code and conversions, so they are simple rather than fast.

// A number describes a numeric type. Its width is zero for any other.
type number struct {
	width           uint
	integer, signed bool
}

func numberOf(t *vm.Type) number {
	switch t.Library {
	case "Int", "Int64", "Builtin.IntLiteral":
		return number{64, true, true}
	case "Double", "Builtin.FPIEEE80":
		return number{64, false, true}
	case "Float":
		return number{32, false, true}
	case "UInt", "UInt64":
		return number{64, true, false}
	case "Unicode.Scalar":
		return number{32, true, false}
	case "Int8", "Int16", "Int32", "UInt8", "UInt16", "UInt32":
		width, _ := strconv.Atoi(strings.TrimLeft(t.Library, "UInt"))
		return number{uint(width), true, t.Library[0] == 'I'}
	}
	return number{}
}

// wrap returns the low bits of i as an integer of the type.
func (n number) wrap(i int64) value { return value{N: i << (64 - n.width) >> (64 - n.width)} }

func (n number) int64(v value) int64 {
	if n.signed {
		return v.N
	}
	return int64(uint64(v.N) << (64 - n.width) >> (64 - n.width))
}

func (n number) big(v value) *big.Int {
	if large, ok := v.P.(*big.Int); ok {
		return large
	}
	if n.signed {
		return big.NewInt(v.N)
	}
	return new(big.Int).SetUint64(uint64(n.int64(v)))
}

// fit returns the low bits of i, and whether they are all of it.
func (n number) fit(i *big.Int) (value, bool) {
	v := n.wrap(int64(new(big.Int).And(i, new(big.Int).SetUint64(math.MaxUint64)).Uint64()))
	return v, n.big(v).Cmp(i) == 0
}

func (n number) limit(greatest bool) value {
	var least value
	if n.signed {
		least = n.wrap(1 << (n.width - 1))
	}
	if greatest {
		return value{N: ^least.N}
	}
	return least
}

func (n number) isNaN(v value) bool { return n.width != 0 && !n.integer && math.IsNaN(v.Float()) }

func (n number) less(x, y value) bool {
	switch {
	case !n.integer:
		return x.Float() < y.Float()
	case n.signed:
		return x.N < y.N
	}
	return uint64(x.N) < uint64(y.N)
}

// convert returns the first argument as a number of type t, and whether it is in range and exact.
func convert(c *call, t *vm.Type) (v value, inRange, exact bool) {
	from, to, x := numberOf(c.Types[0]), numberOf(t), c.Args[0]
	real := new(big.Float)
	switch {
	case from.width == 0 || to.width == 0:
		c.Unsupported()
	case from.integer:
		real.SetInt(from.big(x))
	case math.IsNaN(x.Float()) || math.IsInf(x.Float(), 0):
		return x, !to.integer, !to.integer && !from.isNaN(x)
	default:
		real.SetFloat64(x.Float())
	}
	if to.integer {
		whole, accuracy := real.Int(nil)
		v, inRange = to.fit(whole)
		return v, inRange, inRange && accuracy == big.Exact
	}
	nearest, _ := real.Float64()
	v = vm.RoundTo(nearest, to.width)
	return v, true, big.NewFloat(v.Float()).Cmp(real) == 0
}

func radix(c *call, v value) int {
	if v.N < 2 || v.N > 36 {
		fatal(c, "Radix not in range 2...36")
	}
	return int(v.N)
}

func parse(c *call, base int) value {
	n, s := numberOf(c.Result.Arguments[0]), text(c.Args[0])
	if !n.integer {
		switch lower := strings.ToLower(s); { // Go's syntax is stricter
		case lower == "-nan":
			return vm.Float(math.Copysign(math.NaN(), -1))
		case lower == "+nan":
			s = "nan"
		case strings.Contains(lower, "0x") && !strings.Contains(lower, "p"):
			s += "p0"
		}
		x, err := strconv.ParseFloat(s, int(n.width))
		return optional(vm.Float(x), (err == nil || math.IsInf(x, 0)) && !strings.Contains(s, "_"))
	}
	if i, ok := new(big.Int).SetString(s, base); ok {
		return optional(n.fit(i))
	}
	return vm.None
}

// operands returns the first two arguments, of which the first may be inout.
func operands(c *call) (n number, x, y value) {
	if x, y = c.Args[0], c.Args[1]; x.P != nil {
		x = *x.Address()
	}
	if n = numberOf(c.Types[0]); n.width == 0 {
		c.Unsupported()
	}
	return n, x, y
}

// operator returns an arithmetic operator. One that assigns stores its result too.
func operator(symbol string, onIntegers func(z, x, y *big.Int) *big.Int, onFloats func(x, y float64) float64) vm.Native {
	return func(c *call) (result value) {
		n, x, y := operands(c)
		fits := true
		switch {
		case !n.integer:
			result = vm.RoundTo(onFloats(x.Float(), y.Float()), n.width)
		case y.N == 0 && (symbol == "/" || symbol == "%"):
			fatal(c, "Division by zero")
		default:
			result, fits = n.fit(onIntegers(new(big.Int), n.big(x), numberOf(c.Types[1]).big(y)))
		}
		if c.Result.Kind == vm.TupleKind && len(c.Result.Arguments) == 2 { // as addingReportingOverflow
			return vm.Tuple(result, vm.Bool(!fits))
		}
		if !fits && symbol[0] != '&' && symbol != "<<" && symbol != ">>" {
			c.Trap("Swift runtime failure: arithmetic overflow")
		}
		if address, ok := c.Args[0].P.(*value); ok {
			*address = result
		}
		return result
	}
}

func shift(z, x *big.Int, left int64) *big.Int {
	if left < 0 {
		return z.Rsh(x, uint(min(-left, 64)))
	}
	return z.Lsh(x, uint(min(left, 64)))
}

func withOperators(f family) family {
	add := func(symbol string, onIntegers func(z, x, y *big.Int) *big.Int, onFloats func(x, y float64) float64) {
		f[symbol] = operator(symbol, onIntegers, onFloats)
		f[symbol+"="] = f[symbol]
	}
	add("+", (*big.Int).Add, func(x, y float64) float64 { return x + y })
	add("-", (*big.Int).Sub, func(x, y float64) float64 { return x - y })
	add("*", (*big.Int).Mul, func(x, y float64) float64 { return x * y })
	add("/", (*big.Int).Quo, func(x, y float64) float64 { return x / y })
	for symbol, compute := range map[string]func(z, x, y *big.Int) *big.Int{
		"%": (*big.Int).Rem, "&": (*big.Int).And, "|": (*big.Int).Or, "^": (*big.Int).Xor,
		"&+": (*big.Int).Add, "&-": (*big.Int).Sub, "&*": (*big.Int).Mul,
		"<<": func(z, x, y *big.Int) *big.Int { return shift(z, x, y.Int64()) },
		">>": func(z, x, y *big.Int) *big.Int { return shift(z, x, -y.Int64()) },
	} {
		add(symbol, compute, nil)
	}
	for method, symbol := range map[string]string{
		"advanced(by:)": "+", "distance(to:)": "-", "addingReportingOverflow(_:)": "+", "multipliedReportingOverflow(by:)": "*",
	} {
		f[method] = f[symbol] // self comes last, which suits each of these
	}
	f["subtractingReportingOverflow(_:)"] = func(c *call) value {
		c.Args[0], c.Args[1] = c.Args[1], c.Args[0]
		return f["-"](c)
	}
	return f
}

func negated(c *call, x value) value {
	n := numberOf(c.Types[0])
	if n.width == 0 {
		return c.Unsupported()
	}
	if !n.integer {
		return vm.Float(-x.Float())
	}
	if x.N == n.limit(false).N && numberOf(c.Result).signed == n.signed {
		c.Trap("Swift runtime failure: arithmetic overflow")
	}
	return n.wrap(-x.N)
}

func magnitude(c *call) value {
	if n := numberOf(c.Types[0]); n.width != 0 && (c.Args[0].N >= 0 || !n.signed) {
		return c.Args[0]
	}
	return negated(c, c.Args[0])
}

func constant(x float64) vm.Native {
	return func(c *call) value { return vm.RoundTo(x, numberOf(c.Result).width) }
}

func floatTest(test func(float64) bool) vm.Native {
	return func(c *call) value { return vm.Bool(test(c.Args[0].Float())) }
}

// rounded follows a FloatingPointRoundingRule, if there is one before self.
func rounded(c *call) value {
	rule := math.Round
	if len(c.Args) > 1 {
		away := func(x float64) float64 { return math.Copysign(math.Ceil(math.Abs(x)), x) }
		rule = []func(float64) float64{math.Round, math.RoundToEven, math.Ceil, math.Floor, math.Trunc, away}[c.Args[0].N]
	}
	self, _ := c.Self()
	return vm.Float(rule(self.Float()))
}

// mutating returns the form of a method that stores its result in self.
func mutating(method vm.Native) vm.Native {
	return func(c *call) value {
		address, _ := c.Inout()
		*address = method(c)
		return value{}
	}
}

// selfNumber describes the type of self, which is a metatype in a static member.
func selfNumber(c *call) number {
	_, t := c.Self()
	if t.Kind == vm.MetatypeKind {
		t = t.Arguments[0]
	}
	return numberOf(t)
}

func squareRoot(c *call) value {
	self, t := c.Self()
	return vm.RoundTo(math.Sqrt(self.Float()), numberOf(t).width)
}

var numbers = withOperators(family{
	"init()": nothing, "zero": nothing, "magnitude": magnitude,
	"pi": func(c *call) value {
		if c.Result.Library == "Float" { // rounded towards zero
			return vm.Float(float64(math.Nextafter32(math.Pi, 0)))
		}
		return vm.Float(math.Pi)
	},
	"greatestFiniteMagnitude": func(c *call) value {
		return vm.Float(map[uint]float64{32: math.MaxFloat32, 64: math.MaxFloat64}[selfNumber(c).width])
	},
	"infinity": constant(math.Inf(1)), "nan": constant(math.NaN()),
	"max":    func(c *call) value { return numberOf(c.Result).limit(true) },
	"min":    func(c *call) value { return numberOf(c.Result).limit(false) },
	"isNaN":  floatTest(math.IsNaN),
	"isZero": floatTest(func(x float64) bool { return x == 0 }), "sign": floatTest(math.Signbit),
	"isFinite": floatTest(func(x float64) bool { return x-x == 0 }), "isInfinite": floatTest(func(x float64) bool { return math.IsInf(x, 0) }),
	"rounded()": rounded, "rounded(_:)": rounded, "round()": mutating(rounded), "round(_:)": mutating(rounded), "_roundSlowPath(_:)": mutating(rounded),
	"squareRoot()": squareRoot, "formSquareRoot()": mutating(squareRoot),
	"- prefix(_:)": func(c *call) value { return negated(c, c.Args[0]) },
	"negate()":     mutating(func(c *call) value { return negated(c, *c.Args[0].Address()) }),
	"init(_:)": func(c *call) value {
		if isText(c.Types[0]) {
			return parse(c, 10)
		}
		v, inRange, _ := convert(c, c.Result)
		if !inRange && c.Args[0].N < 0 && !numberOf(c.Result).signed {
			fatal(c, "Negative value is not representable")
		} else if !inRange {
			fatal(c, "Not enough bits to represent the passed value")
		}
		return v
	},
	"init(_:) or a variant": func(c *call) value { // SIL does not say whether it traps, clamps or truncates
		v, inRange, _ := convert(c, c.Result)
		if !inRange {
			return c.Unsupported()
		}
		return v
	},
	"isSigned":                  func(c *call) value { return vm.Bool(selfNumber(c).signed) },
	"bitWidth":                  func(c *call) value { return vm.Int(int(selfNumber(c).width)) },
	"_lowWord":                  func(c *call) value { return value{N: selfNumber(c).int64(c.Args[0])} },
	"~":                         func(c *call) value { return value{N: ^c.Args[0].N} },
	"init(_:radix:)":            func(c *call) value { return parse(c, radix(c, c.Args[1])) },
	"init(truncatingIfNeeded:)": func(c *call) value { v, _, _ := convert(c, c.Result); return v },
	"init(exactly:)":            func(c *call) value { v, _, exact := convert(c, c.Result.Arguments[0]); return optional(v, exact) },
	"init(clamping:)": func(c *call) value {
		if v, inRange, _ := convert(c, c.Result); inRange {
			return v
		}
		return numberOf(c.Result).limit(numberOf(c.Types[0]).big(c.Args[0]).Sign() > 0)
	},
	"signum()": func(c *call) value { return vm.Int(numberOf(c.Result).big(c.Args[0]).Sign()) },
	"isMultiple(of:)": func(c *call) value {
		n, divisor, x := operands(c)
		return vm.Bool(x.N == 0 || divisor.N != 0 && new(big.Int).Rem(n.big(x), n.big(divisor)).Sign() == 0)
	},
	"quotientAndRemainder(dividingBy:)": func(c *call) value {
		n, divisor, x := operands(c)
		if divisor.N == 0 {
			fatal(c, "Division by zero")
		}
		quotient, _ := n.fit(new(big.Int).Quo(n.big(x), n.big(divisor)))
		return vm.Tuple(quotient, n.wrap(x.N-quotient.N*divisor.N))
	},
	"truncatingRemainder(dividingBy:)": func(c *call) value { return vm.Float(math.Mod(c.Args[1].Float(), c.Args[0].Float())) },
	"random(in:)": func(c *call) value {
		n, low, high := numberOf(c.Result), c.Args[0].Field(0), c.Args[0].Field(1)
		if !n.integer {
			return vm.RoundTo(low.Float()+rand.Float64()*(high.Float()-low.Float()), n.width)
		}
		start, end := shapeOf(c.Machine, c.Types[0]).bounds(c.Args[0])
		if start == end {
			fatal(c, "Can't get random value with an empty range")
		}
		return n.wrap(start + int64(rand.Uint64N(uint64(end-start))))
	},
})

// additive holds the defaults of AdditiveArithmetic, for the program's own numbers too.
var additive = family{
	"zero": func(c *call) value {
		if c.Result.Library != "" {
			return value{}
		}
		return c.Invoke(required(c.Machine, c.Result, "ExpressibleByIntegerLiteral", "init!allocator"), value{}, c.Args[0])
	},
	"+=": assigning("+"), "-=": assigning("-"),
}

func assigning(operator string) vm.Native {
	return func(c *call) value {
		if x := c.Args[0].Address(); c.Types[0].Library == "" {
			c.Assign(x, c.Invoke(required(c.Machine, c.Types[0], "AdditiveArithmetic", operator), vm.Load(x), c.Args[1], c.Args[2]))
			return value{}
		}
		return numbers[operator](c)
	}
}

var booleans = family{
	"toggle()": mutating(func(c *call) value { return vm.Bool(c.Args[0].Address().N == 0) }),
	"init(_:)": func(c *call) value {
		if !isText(c.Types[0]) {
			return c.Args[0]
		}
		s := text(c.Args[0])
		return optional(vm.Bool(s == "true"), s == "true" || s == "false")
	},
	"random()": func(*call) value { return vm.Int(rand.IntN(2)) },
}
