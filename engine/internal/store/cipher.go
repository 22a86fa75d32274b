package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"sync"
)

var errAltered = errors.New("encrypted data is damaged or was altered: restore the store from a backup")

// encrypted is the codec of an encrypted store: AES-256-GCM for text and vectors, HMAC-SHA-256 for terms.
type encrypted struct {
	aead cipher.AEAD
	macs *sync.Pool
}

// codecFor returns the codec of a data key. With none, it is the plain one.
func codecFor(key []byte) (codec, error) {
	if key == nil {
		return plain{}, nil
	}
	const size = 32
	keys, err := hkdf.Expand(sha256.New, key, "mesh store 1", 2*size)
	if err != nil {
		return nil, err
	}
	cipherKey, macKey := keys[:size], keys[size:]

	block, err := aes.NewCipher(cipherKey)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	newMAC := func() any { return hmac.New(sha256.New, macKey) }
	return encrypted{aead: aead, macs: &sync.Pool{New: newMAC}}, nil
}

// seal leaves empty data empty, since queries tell by a column's length whether it has text.
func (e encrypted) seal(data []byte) []byte {
	if len(data) == 0 {
		return []byte{}
	}
	return e.aead.Seal(nil, nil, data, nil)
}

func (e encrypted) open(sealed []byte) ([]byte, error) {
	data, err := e.aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, errAltered
	}
	return data, nil
}

// termBytes is the length of a term's token. Among a million terms, the chance that any two collide is one in thirty million.
const termBytes = 8

func (e encrypted) term(term string) string {
	mac := e.macs.Get().(hash.Hash)
	defer e.macs.Put(mac)
	mac.Reset()
	mac.Write([]byte(term))
	return hex.EncodeToString(mac.Sum(nil)[:termBytes])
}
