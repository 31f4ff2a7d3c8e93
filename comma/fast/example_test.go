package fast_test

import (
	"fmt"

	"judou/comma/models"
)

func Example() {
	for _, c := range models.Fast().Commas("昨天，天已经黑了，街上没有人。") {
		fmt.Println(c.Offset, c.Classes.Best(), c.Clause > 0.5)
	}
	// Output:
	// 6 OTHER false
	// 24 SB true
}
