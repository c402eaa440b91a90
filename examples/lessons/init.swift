// Pupil(...) allocates the whole object first. Then the inits fill it in, the subclass's first.
final class Desk {}
class Person {
    init() { print("Person.init") }
    deinit { print("Person.deinit") }
}
final class Pupil: Person {
    let desk: Desk
    override init() {
        print("Pupil.init")
        desk = Desk()
        super.init()
    }
    deinit { print("Pupil.deinit") }
}
_ = Pupil()
