enum Gate: Error, Equatable { case closed, short(by: Int) }
struct Jam: Error { let at: String }
func pay(_ coins: Int) throws -> String { defer { print("slot shut") }
    guard coins >= 0 else { throw Jam(at: "slot") }
    if coins == 0 { throw Gate.closed }
    if coins < 3 { throw Gate.short(by: 3 - coins) }
    return "through" }
for c in [-1, 0, 1, 3] {
    do { print(try pay(c)) } catch Gate.short(let n) where n > 1 { print("need", n) } catch let e as Gate { print("gate", e, e == .closed) } catch is Jam { print("jam") } catch { print("other") }
}
func strict(_ n: Int) throws(Gate) -> Int { if n < 0 { throw .closed }; return n }
do throws(Gate) { _ = try strict(-1) } catch { print(error) }
print((try? pay(0)) ?? "no", try! pay(5))
do { _ = try [3, 1, 4].map(pay) } catch { print("\(error)") }
let r: Result<Int, Gate> = .failure(.short(by: 1))
switch r { case .success(let v): print(v); case .failure(let e): print(e) }
