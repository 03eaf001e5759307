import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

export default defineConfig(
  { ignores: ['build/', 'bench/peers/node_modules/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ['tests/**', 'bench/**', 'examples/**', 'web/build.js'], languageOptions: { globals: globals.node } },
  {
    files: ['web/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
)
