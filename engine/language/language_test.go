package language

import (
	"slices"
	"strings"
	"testing"
)

func TestIsOftenNotEnglish(t *testing.T) {
	english := []string{"Add a retry to the upload", "Fix the order of the columns", "The cache is kept for a day"}
	german := []string{"Der Export wird nachts erstellt", "Fehler beim Laden der Liste behoben", "Größe für Bilder prüfen"}
	for name, c := range map[string]struct {
		texts []string
		want  bool
	}{
		"nothing":                {nil, false},
		"English":                {english, false},
		"German":                 {german, true},
		"half German":            {slices.Concat(english, german), true},
		"a little German":        {slices.Concat(german, slices.Repeat(english, 3)), false},
		"one sentence":           {german[:1], false},
		"Russian":                {[]string{"Исправлена загрузка файлов", "fix: кэш для API сброшен", "Добавлен экспорт в CSV"}, true},
		"Chinese":                {[]string{"修复登录问题", "feat: 新增导出功能", "更新README文档说明"}, true},
		"Japanese":               {[]string{"ログインの不具合を修正", "テストを追加", "設定画面を更新"}, true},
		"Spanish":                {[]string{"Corrige el error de los pagos", "Agrega una prueba para el carrito", "Quita las claves del archivo"}, true},
		"names with accents":     {slices.Repeat([]string{"Thanks to José Müller for the patch", "Bump Zürich"}, 5), false},
		"a list of contributors": {append([]string{"- José Müller", "- Søren Ørsted", "- Łukasz Żółć", "- Ana de la Peña"}, english...), false},
		"formulas":               {append([]string{"α + β = γ", "Δt < ε", "σ / μ", "λ = 5 µs"}, english...), false},
		"French":                 {[]string{"Corrige le calcul de la TVA", "Ajout d'un test pour le panier", "Mise à jour des dépendances"}, true},
		"Korean":                 {[]string{"로그인 오류 수정", "feat: 결제 기능 추가", "테스트 코드 정리"}, true},
		"Vietnamese":             {[]string{"Sửa lỗi đăng nhập", "Thêm trang thanh toán mới", "Cập nhật tài liệu"}, true},
		"code and badges":        {strings.Split("del x[y]\n[![ci](https://example.com/le/des)](x)\nfor y in el: del y\n🚀 ✨ — →\n| -- | -- |", "\n"), false},
	} {
		if got := IsOftenNotEnglish(c.texts); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
