final class Peg {}
struct Hook {
    unowned(unsafe) var peg: Peg
    unowned(unsafe) var spare: Peg?
    unowned var other: Peg?
}
let peg: Peg? = Peg()
print(Hook(peg: peg!, spare: peg, other: peg), Hook(peg: peg!), peg.debugDescription)
