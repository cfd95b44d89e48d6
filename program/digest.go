package program

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/go-json-experiment/json"
)

// digestWith returns a text that changes with the program. The command counts only if the program gives no digest of its own.
func (r *helloReply) digestWith(command []string) string {
	hash := sha256.New()
	_ = json.MarshalWrite(hash, r, wireFormat) // it was read from JSON
	for i := 0; i < len(command) && r.Digest == ""; i++ {
		path := command[i]
		if i == 0 {
			path, _ = exec.LookPath(path) // it has just been started
		} else if _, value, isFlag := strings.Cut(path, "="); isFlag && strings.HasPrefix(path, "-") {
			path = value
		}
		fmt.Fprintf(hash, "%q %x\n", command[i], hashFile(path))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// hashFile returns nil for a word that names no regular file that can be read.
func hashFile(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer closeAll(file)
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil
	}
	return hash.Sum(nil)
}
