print("before")
print(["a"].map(\.count))
