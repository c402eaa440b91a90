// A cycle that a global reaches is no leak, even if a leaked object refers to it too.
final class Knot { var other: Knot?, all: [Knot] = [], named: [String: Knot] = [:] }
let kept = Knot()
kept.other = kept
func tie() {
    let a = Knot(), b = Knot()
    a.other = kept
    a.all = [b]
    b.named["a"] = a
}
tie()
