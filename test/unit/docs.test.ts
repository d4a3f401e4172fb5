import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse, validate } from 'graphql'
import { expect, test } from 'vitest'
import { REFERENCE_PAGES, regenerate } from '../../scripts/reference.js'
import { SETTINGS as WORKSPACE_SETTINGS } from '../../src/core/identity/settings.js'
import { schema } from '../../src/graphql/schema/index.js'
import { SETTINGS as SERVER_SETTINGS } from '../../src/server/config.js'

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
]
const read = (path) => readFileSync(path, 'utf8')
const matches = (pattern) =>
  pages.flatMap((page) => [...read(page).matchAll(pattern)].map((match) => [page, ...match.slice(1)]))

test('every GraphQL example in the manual is valid', () => {
  const examples = matches(/```graphql\n(.*?)```/gs)
  expect(examples.length).toBeGreaterThan(0)
  expect(
    examples.flatMap(([page, text]) => validate(schema, parse(text)).map(({ message }) => `${page}: ${message}`)),
  ).toEqual([])
})

test('every link in the manual leads somewhere', () => {
  const links = matches(/\]\((?!https?:|#)([^)#]+)/g)
  expect(links.length).toBeGreaterThan(0)
  expect(links.filter(([page, target]) => !existsSync(join(dirname(page), target)))).toEqual([])
})

test('every link to a section names one of its headings', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, '')
      .replaceAll(' ', '-')
  const links = matches(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g)
  expect(links.length).toBeGreaterThan(0)
  const anchorsIn = (page) =>
    read(page)
      .match(/^#+ .*/gm)
      .map(anchorOf)
  expect(
    links.filter(([page, target, anchor]) => !anchorsIn(target ? join(dirname(page), target) : page).includes(anchor)),
  ).toEqual([])
})

test('the manual gives every setting with its default', () => {
  const rows = read('docs/configuration.md').replaceAll('`', '').replace(/ +/g, ' ')
  for (const { variable, default: value = '' } of SERVER_SETTINGS) expect(rows).toContain(`| ${variable} | ${value}`)
  for (const [name, setting] of Object.entries(WORKSPACE_SETTINGS))
    expect(rows).toContain(`| ${name} | ${setting.default} |`)
})

test.for(REFERENCE_PAGES)('%s is as "npm run generate" writes it', async (page) => {
  expect(read(page)).toBe(await regenerate(page))
})

test('the README leads to every page', () => {
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`](${page})`))).toEqual([])
})

test('every source file and folder that the manual names exists', () => {
  const paths = matches(/`((?:src|test|scripts|prisma|bench)\/[\w./-]*)`/g)
  expect(paths.length).toBeGreaterThan(0)
  expect(paths.filter(([, path]) => !existsSync(path))).toEqual([])
})

test('every guarantee links to its tests', () => {
  const promises = read('docs/guarantees.md').match(/^- .*/gm)
  expect(promises.length).toBeGreaterThan(0)
  expect(promises.filter((line) => !/\]\(\.\.\/test\/\S+\.test\.ts\)/.test(line))).toEqual([])
})
