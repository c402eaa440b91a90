func third(_ all: [Int]) -> Int { all[2] }
print(third([1, 2]))
