struct Token: ~Copyable { let id: Int; var uses = 0
    mutating func use() { uses += 1 }
    consuming func spend() { print("spend", id); discard self }
    deinit { print("lost", id, uses) } }
enum Slot: ~Copyable { case empty, full(Token) }
func peek(_ t: borrowing Token) { print("peek", t.id) }
class Purse { var token = Token(id: 9) }
func run() { var a = Token(id: 1); a.use(); peek(a); a = Token(id: 2); a.spend()
    let s = Slot.full(Token(id: 3))
    switch consume s { case .full(let t): peek(t); case .empty: break }
    let p = Purse(); p.token.use(); var o: Token? = Token(id: 4); o = nil; print("end") }
run()
